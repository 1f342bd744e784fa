// npm runs this to build the package from a git URL. Under --global it has put the build tools nowhere, and no
// script can mend that: it also moves the folder that it is installing into.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error(
    'npm cannot build a git URL under --global. Run: npm pack --quiet --allow-git=all URL && npm install --global ./featcarve-*.tgz',
  );
  process.exit(1);
}
