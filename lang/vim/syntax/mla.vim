" Specs of mla. The language reserves no word, so a name is coloured by where it stands.
if exists('b:current_syntax')
  finish
endif

syntax match mlaFunction /\<\h\w*\ze(/
syntax match mlaSetting /\<\h\w*\ze\s*==\@!/
syntax match mlaStatement /\%(\%(^\|[{;]\)\s*\)\@<=\%(import\|let\|program\|encoding\|input\|cost\|basis\|analyze\|entropy\|block\|define\|store\|fit\|assume\|expect\)\>\%(\s*=\)\@!/
syntax match mlaKeyword /\<\%(of\|as\|by\|times\)\>/
syntax match mlaNumber /\<\d\+\%(\.\d\+\)\=\%([eE][-+]\=\d\+\)\=/
syntax match mlaOperator /->\||\|\.\./
syntax match mlaComment /#.*/ contains=@Spell
syntax region mlaString start=/"/ skip=/\\./ end=/"/ oneline
syntax region mlaCode start=/"""/ end=/"""/
syntax sync fromstart

highlight default link mlaFunction Function
highlight default link mlaSetting Identifier
highlight default link mlaStatement Statement
highlight default link mlaKeyword Keyword
highlight default link mlaNumber Number
highlight default link mlaOperator Operator
highlight default link mlaComment Comment
highlight default link mlaString String
highlight default link mlaCode String

let b:current_syntax = 'mla'
