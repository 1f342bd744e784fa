// Each entry is a word, and the words that can stand in its place in a name.

/** Only verbs that code uses loosely. One with a meaning of its own, such as `filter` or `settle`, is a term of its project. */
export const VERBS = `
build:make,create calculate:compute check:verify clear:reset collect:gather combine:merge compute:calculate
construct:build convert:transform create:make,build delete:remove describe:explain detect:identify determine:decide
display:show do:apply execute:run fetch:retrieve find:locate gather:collect
generate:produce get:fetch guess:infer handle:process infer:deduce locate:find make:build,create merge:combine
normalize:canonicalize perform:execute prepare:setup process:handle remove:delete retrieve:fetch run:execute save:persist
show:display strip:trim transform:convert trim:strip truncate:shorten validate:verify verify:check`;

/** The same word, spelt longer or shorter. It fits wherever the other does, and prose that keeps the old one is still right. */
export const SPELLINGS = `
arg:argument attr:attribute attribute:attr avg:average bool:boolean boolean:bool cmd:command
col:column conf:config config:configuration configuration:config ctx:context desc:description dict:dictionary
dir:directory directory:dir doc:document env:environment err:error expr:expression func:function idx:index
int:integer integer:int len:length max:maximum maximum:max min:minimum minimum:min msg:message num:number obj:object
opt:option param:parameter parameter:param pct:percent percent:percentage percentage:percent pos:position prev:previous
ref:reference regex:regexp regexp:regex spec:specification stat:statistic str:string temp:temporary tmp:temp val:value
var:variable variable:var`;

/** For keys, options and labels, where the project's own names do not have the word. */
export const NOUNS = `
absolute:full action:operation active:live address:location amount:quantity author:creator automatic:auto average:mean
basic:simple batch:bundle border:edge cached:stored category:group choice:selection chunk:piece comment:remark
common:shared compact:dense complete:finished condition:criterion constant:fixed count:total created:added
current:present custom:own delay:pause delimiter:separator depth:level description:summary detail:explanation
directory:folder done:finished duration:elapsed element:item empty:blank entry:item extra:additional
filename:path first:initial folder:directory footer:trailer full:complete generated:derived hidden:invisible
internal:private interval:period item:entry kind:sort label:caption last:final lazy:deferred
length:size limit:cap line:row location:place message:text missing:absent mode:style multiple:many name:label
nested:embedded note:remark offset:shift old:previous operation:action origin:source pattern:template payload:body
period:interval plain:simple position:place previous:prior random:arbitrary raw:plain reason:cause response:reply
result:outcome row:line safe:secure section:part separator:delimiter short:brief simple:basic size:length source:origin
stage:phase status:state step:stage strict:exact subject:topic summary:overview target:destination text:content
threshold:cutoff title:heading total:sum undefined:unset unique:distinct unknown:unrecognized url:link username:login
valid:acceptable verbose:detailed version:revision`;

/** For sentences. An underscore stands for a space, and `^` for a sentence's start. Each alternative fits wherever the phrase does. */
export const PHRASES = `
must_not:may_not must:should should:must may_not:must_not cannot:may_not can't:cannot can_not:cannot
needs_to:has_to need_to:have_to has_to:needs_to have_to:need_to
^cannot:unable_to ^can't:unable_to ^could_not:unable_to,failed_to could_not:was_unable_to couldn't:could_not
^unable_to:failed_to,could_not ^failed_to:unable_to,could_not failed_to:could_not failed:did_not_succeed managed_to:tried_to
does_not:doesn't do_not:don't doesn't:does_not don't:do_not isn't:is_not
does_not_exist:was_not_found doesn't_exist:was_not_found not_found:could_not_be_found was_not_found:could_not_be_found
is_not_found:could_not_be_found no_such:unknown there_is_no:cannot_find_the unknown:unrecognized unrecognized:unknown
^not_a_valid:invalid is_not_a_valid:is_an_invalid is_not_valid:is_invalid is_invalid:is_not_valid are_invalid:are_not_valid
is_not_a:is_not_a_valid is_not_an:is_not_a_valid an_invalid:a_bad invalid:bad illegal:invalid ^bad:invalid
incorrect:wrong malformed:ill-formed is_undefined:is_not_defined out_of_range:out_of_bounds is_not_one_of:is_not_among
not_supported:unsupported not_allowed:not_permitted not_permitted:not_allowed forbidden:not_allowed denied:refused
unauthorized:not_authorized is_required:is_needed are_required:are_needed requires:needs expects:requires
^missing:missing_required got:received but_received:but_got instead_of:rather_than without_a:with_no
at_least:no_less_than at_most:no_more_than greater_than:larger_than less_than:smaller_than too_large:too_big
too_big:too_large exceeds:is_over exceeded:reached add_up_to:sum_to contains:includes contain:include
specified:given provided:given supplied:provided specify:provide provide:supply ^enter:provide ^choose:pick ^select:choose
^show:display use_a_different:choose_another are_you_sure_you_want_to:do_you_really_want_to do_you_want_to:would_you_like_to
aborted:cancelled cancelled:aborted completed:finished ^finished:done deleted:removed removed:deleted deleting:removing
removing:deleting created:added updated:changed saved:stored recorded:saved skipped:ignored skipping:ignoring
started:launched terminate:stop terminated:stopped ago:earlier pays:owes owes:has_to_pay`;

/** Names for projects. Words that mean little in code, and name no famous project, are least likely to be there already. */
export const PROJECTS = `
elm fen ivy koi yew alder aspen birch cedar egret finch heron larch lumen maple otter quill stoat rowan sedge tansy
dune fern kelp rook moss reed tarn teal wren acacia basalt bramble cobalt damson fennel garnet linnet marlin osprey
plover quince sorrel tamarin thrush walnut sallow yarrow caraway dunlin foxtail juniper kestrel lantana saffron sequoia
bergamot bluebell chestnut hawthorn larkspur mulberry pipevine redstart tamarack dunnock blackthorn goldcrest
hazelwood sandpiper snowberry starflower stonechat meadowlark kingfisher wintergreen honeysuckle nightingale
meadowsweet whippoorwill`;
