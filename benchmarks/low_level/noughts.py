from frame import CHOICE, DRAWN, WON, declared

from playtest.kit import NOBODY, SESSION, Record, ask, compiled, record_type, write_result

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
STATE = record_type(session=SESSION, visible=record_type(seat="i8", board=("i1", 9)), choices=(CHOICE, 9))


@compiled
def set_up(state: Record) -> None:
    for cell in range(9):
        state.visible.board[cell] = NOBODY


@compiled
def play_into(state: Record, row: Record) -> None:
    view, board = state.visible, state.visible.board
    for turn in range(9):
        view.seat, count = turn % 2, 0
        for cell in range(9):
            if board[cell] == NOBODY:
                state.choices[count] = cell
                count += 1
        board[state.choices[ask(state.session, view, 0, state.choices, count)]] = view.seat
        for first, second, third in LINES:
            if board[first] == board[second] == board[third] == view.seat:
                write_result(state.session, row, view.seat, WON, turn + 1)
                return
    write_result(state.session, row, NOBODY, DRAWN, 9)


GAME = declared("noughts", STATE, set_up, play_into)
