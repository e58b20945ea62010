gogui-rules_game_id
#? [Connect Four]
gogui-rules_board_size
#? [7 6]
boardsize 7
gogui-rules_legal_moves
#? [([A-G]1 ?){7}]
boardsize 5 4
play b A1
play b B1
#? [\?illegal move]
gogui-rules_side_to_move
#? [white]
play w B1
play b A2
play w B2
play b A3
play w E1
genmove b
#? [A4]
gogui-rules_board
#? [X\.\.\.\.\|X\.\.\.\.\|XO\.\.\.\|XO\.\.O]
gogui-rules_legal_moves
#? []
gogui-rules_final_result
#? [Black wins]
genmove w
#? [resign]
