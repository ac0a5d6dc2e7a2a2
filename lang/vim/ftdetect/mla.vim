autocmd BufRead,BufNewFile *.mla set filetype=mla
