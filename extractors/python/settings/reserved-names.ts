const BUILT_IN =
  words(`abs all and any as assert async await bin bool break bytes callable chr class compile complex
continue def del dict dir elif else enumerate eval except exec filter finally float for format from global hash help hex
id if import in input int is iter lambda len list main map match max min next not object open or ord pass pow print
property raise range repr return reversed round set slice sorted str sum super try tuple type vars while with yield zip`);

/** The methods of the built-in types, and those that the standard library calls on an object that it is given. */
const PROTOCOL =
  words(`acquire add append appendleft cancel center clear close closed connect copy count decode default
difference difference_update discard done elements emit encode endswith extend fileno filter find flush format fromkeys
get getvalue group groups handle index insert intersection intersection_update isatty isdisjoint issubset issuperset items
join keys lower match most_common move_to_end name next open pop popitem popleft put read readable readinto readline
readlines recv release remove replace result reverse run search seek seekable send setdefault sort split splitlines start
startswith stop strip sub symmetric_difference symmetric_difference_update tell throw title truncate union update upper
value values wait writable write writelines`);

export function isReserved(name: string, isMember: boolean): boolean {
  return name.startsWith('_') || BUILT_IN.has(name) || (isMember && PROTOCOL.has(name));
}

function words(text: string): Set<string> {
  return new Set(text.split(/\s+/));
}
