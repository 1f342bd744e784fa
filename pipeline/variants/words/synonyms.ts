// Each entry is a word, and the words that can stand in its place in a name.

export const VERBS = `
accept:admit add:append,attach adjust:tune align:arrange allow:permit analyze:examine,inspect append:attach apply:enact
approve:endorse archive:shelve ask:inquire assign:allot attach:affix authenticate:identify authorize:permit bind:attach
block:bar bucketize:classify build:assemble,construct cache:memoize calculate:compute call:invoke cancel:abort
capture:record cast:coerce change:alter check:verify,inspect choose:select chunk:batch clamp:confine clean:tidy,scrub
clear:wipe,erase clone:duplicate close:shut coerce:convert collapse:condense collect:gather combine:merge,join
compare:contrast compile:assemble complete:finish compose:assemble compress:pack compute:calculate configure:prepare
confirm:approve connect:link construct:build consume:absorb convert:translate,transform copy:duplicate,clone count:tally
create:make,construct crop:trim decode:decipher,unpack decorate:adorn dedent:unindent define:declare delete:remove,erase
describe:explain deserialize:restore destroy:discard detect:recognize,discover determine:decide disable:deactivate
discard:drop discover:locate dispatch:route display:show,present divide:partition do:apply download:retrieve
draw:paint drop:discard dump:emit,export echo:emit edit:amend,revise emit:output enable:activate encode:pack
ensure:require escape:quote,protect evaluate:compute exclude:omit execute:run,perform expand:unfold,widen export:publish
extend:enlarge extract:pull,collect fetch:retrieve fill:populate filter:select,screen find:locate,seek finish:complete
fit:squeeze fix:repair flatten:unnest flush:purge follow:track format:render,present gather:collect generate:produce,make
get:fetch,retrieve group:gather,cluster guess:infer handle:process hide:conceal highlight:emphasize ignore:skip import:ingest
include:embed indent:inset infer:deduce init:prepare initialize:prepare inject:insert insert:place inspect:examine
install:register invert:flip invoke:call iter:walk iterate:walk join:combine,unite launch:start limit:cap
list:enumerate load:read,restore locate:find log:record lookup:find make:build,create map:project mark:flag mask:conceal
match:fit measure:gauge merge:combine,blend modify:alter move:relocate,shift normalize:canonicalize,standardize
notify:alert open:launch output:emit order:arrange pack:bundle pad:fill paginate:page parse:read,interpret partition:separate
patch:amend pause:wait perform:execute pick:choose pluck:pick populate:fill post:record,submit prepare:arrange
print:show,display process:handle prompt:ask prune:trim publish:announce purge:erase put:store query:search
quote:enclose read:load,scan receive:accept record:note reduce:fold refresh:renew register:enroll reindent:relayout
reject:refuse release:free reload:refresh remap:rebuild remove:discard,delete rename:retitle render:draw,present
repeat:replicate replace:substitute,swap report:describe require:demand research:explore reset:restart resize:rescale
resolve:determine,settle restore:recover retrieve:fetch retry:reattempt reverse:invert revoke:withdraw rotate:cycle
run:execute,perform sanitize:clean save:store,persist scan:survey schedule:plan search:seek,find select:pick,choose
send:deliver,transmit separate:divide serialize:marshal set:assign settle:reconcile,square setup:prepare shorten:abridge
show:display,present shuffle:scramble skip:bypass slice:cut sort:order,arrange split:divide,separate start:begin,launch
stop:halt store:save strip:trim submit:send subscribe:enroll substitute:replace suggest:propose sum:total
summarize:outline swap:exchange sync:reconcile tag:label toggle:flip tokenize:lex track:follow
transform:convert translate:convert traverse:walk trim:strip,clip truncate:shorten,clip unescape:unquote unfollow:untrack
unpack:unbundle unwrap:unbox update:revise,amend upgrade:promote upload:submit validate:check,verify verify:confirm,check
visit:inspect wait:pause walk:traverse warn:caution watch:monitor window:slide wrap:enclose,fold write:emit,store`;

export const NOUNS = `
abort:cancel absolute:full access:entry account:profile action:operation active:live adapter:bridge
address:location agent:worker alias:nickname align:placement aligned:columnar amount:quantity anchor:pin
argument:operand arg:operand array:vector attempt:try attr:prop attribute:property author:writer
auto:automatic average:mean backend:engine backoff:delay balance:standing base:core,root basic:simple
batch:bundle block:section bookmark:favorite bool:flag boolean:flag border:edge bound:limit box:frame
bracket:brace bucket:bin buffer:reservoir builder:assembler,maker bundle:pack cache:store,memo cached:memoized
callback:hook catalog:directory category:class cell:slot chain:series checker:verifier child:descendant
choice:selection,alternative chunk:batch,piece clause:phrase collection:group color:hue command:instruction
comment:remark,note common:shared compact:dense comparison:relation compiler:translator complete:finished
completion:suggestion component:part condition:criterion config:settings configuration:settings
connection:link console:terminal constant:fixed constraint:restriction container:holder context:scope,setting
control:command converter:translator count:tally,total counter:tally created:added current:present
cursor:pointer custom:tailored cycle:loop cycler:rotator datetime:timestamp debug:diagnostic decoder:reader
decorator:wrapper deep:nested default:standard delay:pause delimiter:separator delta:span
dependency:requirement depth:level description:summary detail:explanation dict:mapping,map diff:delta
dir:folder directory:folder display:view document:record domain:host done:finished due:pending duration:span
editor:composer element:item email:mail empty:blank encoder:writer endpoint:route engine:driver entity:object
entry:record,item enum:choice env:setting environment:context equal:same error:failure,fault event:occurrence
exception:failure expense:cost expiry:deadline expression:formula extension:plugin,addon extended:enhanced
extra:additional factory:maker failure:fault feed:timeline field:attribute,slot file:document filename:path
first:initial flag:switch folder:directory follower:subscriber following:subscriptions footer:trailer
format:layout,style formatter:renderer,presenter fragment:piece frozen:immutable full:complete func:callable
function:callable generator:producer graph:network grid:lattice group:cluster,bundle handler:processor
header:heading help:guidance helper:assistant hidden:concealed highlighter:painter history:log hook:callback
human:friendly identifier:name image:picture immutable:frozen indexed:positional info:details input:source
interactive:guided internal:inner interval:period,span invalid:malformed item:entry,element iterable:sequence
iterator:walker job:task joiner:connector keyword:term kind:sort label:caption last:final layout:arrangement
lazy:deferred ledger:book length:size level:tier lexer:scanner library:collection limit:cap,ceiling line:row
link:reference list:collection literal:constant live:realtime loader:reader,provider local:nearby
location:place log:journal logger:recorder long:lengthy lookup:search loop:cycle macro:snippet
manager:controller,coordinator mapping:table margin:gutter marker:flag markup:tagging match:hit matcher:finder
max:upper maximum:highest measurement:extent member:participant memory:resident menu:chooser
message:notice,text meta:descriptor metadata:details metric:measure middleware:interceptor min:lower
minimum:lowest missing:absent mixin:trait mode:style model:entity module:unit money:amount multi:multiple
multiple:several name:label,title named:labeled namespace:scope native:plain nested:embedded
node:element note:memo notification:alert number:numeral,figure numeric:numerical offset:shift old:previous
operation:action operator:symbol option:setting,switch order:sequence ordered:sequenced origin:source
owner:holder package:bundle padding:spacing pager:viewer pagination:paging pair:couple palette:swatch
panel:pane param:arg parameter:argument parent:ancestor parenthesis:parens parser:reader,interpreter
part:piece partial:incomplete path:location pattern:template payload:body
payment:transfer,remittance percent:percentage period:interval permission:privilege pipeline:chain
plain:simple plugin:extension policy:rule pool:reserve position:place post:article,entry predicate:condition
prefix:lead pretty:neat previous:prior printer:writer priority:urgency,rank processor:handler profile:persona
progress:advance prompt:question property:attribute provider:supplier proxy:delegate query:lookup
queue:backlog random:arbitrary range:span,interval rate:pace ratio:proportion raw:plain reader:scanner
reason:cause receiver:payee record:entry recursive:nested redirect:forward reference:pointer regex:pattern
regexp:pattern region:area registry:catalog relative:partial remote:distant renderer:painter report:summary
repository:store required:mandatory resolver:locator resource:asset response:reply result:outcome
root:base route:path row:line,record runner:executor safe:secure sample:specimen sandboxed:restricted
scanner:lexer schedule:timetable,plan scheduler:planner schema:blueprint score:rating
screen:display search:lookup section:segment segment:fragment selector:picker sender:payer separator:delimiter
sequence:series serializer:encoder service:provider set:collection setting:preference shape:form share:portion
short:brief signal:event simple:basic,plain single:sole size:extent snapshot:capture sorted:ordered
source:origin span:stretch spec:description spinner:throbber splitter:divider spooled:buffered stage:phase
stat:figure static:fixed statistic:figure step:stage storage:store store:repository str:text strategy:policy
stream:flow strict:exact string:text structure:layout subject:topic suffix:ending summary:overview,synopsis
symbol:sign syntax:grammar table:grid tag:label target:goal task:job,chore temp:scratch
template:layout,pattern temporary:transient term:word text:content theme:skin threshold:cutoff
timedelta:duration timeout:deadline timer:stopwatch timestamp:moment title:heading tool:utility total:sum
trace:trail traceback:backtrace tracker:monitor transaction:transfer tree:hierarchy undefined:unset
unique:distinct unknown:unrecognized url:link usage:synopsis user:member,account username:handle
valid:acceptable validation:verification validator:checker,verifier variable:placeholder verbose:detailed
version:revision view:display visitor:walker warning:caution weight:share,factor whitespace:blanks
widget:control word:term worker:runner wrapper:adapter writer:emitter`;

/** For sentences. An underscore stands for a space, and `^` for a sentence's start. Each alternative fits wherever the phrase does. */
export const PHRASES = `
must_not:may_not must:should should:must
cannot:may_not ^cannot:unable_to ^can't:unable_to can't:cannot can_not:cannot may_not:must_not could_not:failed_to,unable_to couldn't:could_not
unable_to:failed_to,could_not failed_to:unable_to,could_not does_not_exist:was_not_found doesn't_exist:was_not_found
not_found:not_present no_such:unknown not_a_valid:not_a_proper,not_an_acceptable not_valid:not_acceptable
an_invalid:a_bad,an_illegal invalid:illegal,unacceptable a_valid:a_proper is_not_a_valid:is_not_a_proper valid:acceptable unknown:unrecognized
unrecognized:unknown an_unexpected:a_stray unexpected:stray unsupported:unhandled not_supported:not_available
not_allowed:not_permitted allowed:permitted required:mandatory requires:needs require:need expected:wanted,needed
expects:wants expecting:wanting missing:absent ^missing:no already:previously at_least:no_less_than at_most:no_more_than
greater_than:larger_than less_than:smaller_than longer_than:more_than shorter_than:less_than
more_than:over too_many:excess too_long:overlong too_large:too_big too_big:too_large one_of:among only:solely
empty:blank non-empty:non-blank malformed:ill-formed incorrect:wrong wrong:incorrect bad:illegal illegal:forbidden
duplicate:repeated specified:given specify:give provided:given provide:supply given:supplied got:received
received:got found:located contains:includes contain:include exceeds:is_over exceeded:surpassed available:present
undefined:not_defined defined:declared add_up_to:sum_to has_a:was_given_a positive:above_zero out_of_range:out_of_bounds
does_not_match:differs_from do_not_match:differ does_not:doesn't do_not:don't is_not_an:is_not_a_valid is_not_a:is_not_a_valid there_is_no:cannot_find_the owes:has_to_pay choose:pick select:choose
enter:type please_use:try use_a_different:choose_another different:distinct try:attempt aborted:cancelled
cancelled:aborted done:finished completed:finished success:succeeded successfully:without_errors deleted:removed
removed:deleted deleting:removing removing:deleting created:added creating:adding updated:changed updating:changing
saved:stored moved:relocated copied:duplicated copying:duplicating moving:relocating skipped:ignored skipping:ignoring
loading:reading loaded:read started:launched running:executing finished:completed failed:did_not_succeed denied:refused
forbidden:prohibited unauthorized:not_authorized are_you_sure_you_want_to:do_you_really_want_to do_you_want_to:would_you_like_to
pays:owes total:sum opening:starting closing:final balance:standing usage:synopsis options:flags commands:subcommands
warning:caution an_error:a_failure error:failure default:preset deprecated:obsolete ago:earlier show:display
description:details location:place priority:urgency summary:overview`;

/** Names for projects. Words that mean little in code, and name no famous project, are least likely to be there already. */
export const PROJECTS = `
elm fen ivy koi yew alder aspen birch cedar egret finch heron larch lumen maple otter quill stoat rowan sedge tansy
dune fern kelp rook moss reed tarn teal wren acacia basalt bramble cobalt damson fennel garnet linnet marlin osprey
plover quince sorrel tamarin thrush walnut sallow yarrow caraway dunlin foxtail juniper kestrel lantana saffron sequoia
bergamot bluebell chestnut hawthorn larkspur mulberry pipevine redstart tamarack dunnock blackthorn goldcrest
hazelwood sandpiper snowberry starflower stonechat meadowlark kingfisher wintergreen honeysuckle nightingale
meadowsweet whippoorwill`;
