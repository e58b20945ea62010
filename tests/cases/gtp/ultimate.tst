# The ninth column is J.
boardsize 9
play b J9
gogui-rules_legal_moves
#? [([GHJ][7-9] ?){8}]
genmove w
#? [[GHJ][7-9]]
