import 'diff2html/bundles/css/diff2html.min.css';
import './styles/base.css';
import './styles/charts.css';
import './styles/tasks.css';
import './styles/code.css';
import './styles/stacked.css';
import { render } from 'preact';
import { App } from './app.js';
import { readIndex } from './shared/load.js';

const index = readIndex();
document.title = `${index.title} · featcarve`;
render(<App index={index} />, document.getElementById('page') ?? document.body);
