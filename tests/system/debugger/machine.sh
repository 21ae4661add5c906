#!/bin/sh
# heddle debug at the level of the machine, on the RTL and on the model.
. tests/system/profile/support.sh

# session COMMANDS ARGUMENT...
# shellcheck disable=SC2317 # Called through says.
session() {
    commands=$1
    shift
    printf '%b\n' "$commands" | "$heddle" debug --device "$device" -- "$heddle" exec "$kernels" "$@" |
        tr -s ' '
}

for kind in rtl model; do
    device=$kind:$root/tests/configs/tiny.ini
    set -- --kernel reverse --global 8 --local 8 out=zeros:8 scale=1.5
    says "$kind stops at a line" 0 'Breakpoint 1: warp 1, lanes 1111, group (0,0,0)' \
        session 'break 25 warp 1\ncontinue' "$@"
    says "$kind shows local memory" 0 '[0] 0 1.5 3 4.5' session 'b 25 warp 0\nc\nx local 4 float' "$@"
    says "$kind shows a warp at a barrier" 0 'line 25 waits at a barrier' session 'b 25\nc\nc\nwarps' "$@"
    says "$kind steps a warp past the barrier" 0 'tile[7 - get_local_id(0)]' session 'b 25\nc\nstep' "$@"
    says "$kind shows an argument" 0 '[0] 1.5' session 'memory scale' "$@"
    says "$kind runs on when the commands end" 0 '10.5' session 'b 24\nc' "$@"

    set -- --kernel diverge --global 4 out=range:4 turns=3
    says "$kind shows a register in each lane" 0 ' 0 1 2 3' session 'break 17\nc\nregisters uint' "$@"
    says "$kind shows the lanes of a branch" 0 'lane 1 work-item (1,0,0), group (0,0,0) waits at line' \
        session 'break 17\nc\nlanes' "$@"
    equal "$kind stops once in each turn of a loop" \
        "$(session 'break 17\nc\nc\nc\nc\nc' "$@" | grep -c 'Breakpoint 1: warp 0, lanes 0001')" 3
    says "$kind shows a buffer up to its end" 0 '[2] 2 3
' session 'x out[2] 9' "$@"
    set -- --kernel conflicts --global 4 out=zeros:4 stride=4
    equal "$kind stops once at an access of four passes" \
        "$(session 'si\nsi\nsi\nsi\nsi\nsi\nsi\nsi\nsi' "$@" | grep 'next:' | sort | uniq -d | wc -l)" 0
done

set -- --kernel reverse --global 8 --local 8 out=zeros:8 scale=1.5
says another_warp_can_be_chosen 0 '* warp 1 ' session 'b 25 warp 0\nc\nwarp 1\nwarps' "$@"
says the_code_marks_the_next_instruction 0 'line 25 bar' session 'b 25\nc\ncode' "$@"
equal a_deleted_breakpoint_stops_nothing \
    "$(session 'b 25\nb 26\ndelete 1\nc\nquit' "$@" | grep -o 'Breakpoint .:')" 'Breakpoint 2:'
says help_lists_the_commands 0 'si stepi' session help "$@"
printf 'break 26\ncontinue\n' > commands
says commands_come_from_a_file 0 'Breakpoint 1: warp' \
    "$heddle" debug --device "$device" --commands commands -- "$heddle" exec "$kernels" "$@"

set -- --kernel conflicts --global 4 out=zeros:4 stride=4
says an_unknown_command_is_explained 0 "no command \`jump\`" session 'jump' "$@"
says a_line_without_code_is_mentioned 0 'has no code' session 'break 999' "$@"
says a_bad_register_is_explained 0 'neither a register' session 'r r99' "$@"
says an_unmapped_address_is_refused 0 'Nothing is there' session 'x 0' "$@"
says another_editors_commands_work 0 'Breakpoint 1: warp 0' session '\0357\0273\0277BREAK 5\r\n\r\nc\r' "$@"
equal quit_ends_the_program "$(session quit "$@" | tail -n 1)" '(heddle) quit'
says a_board_is_refused 2 'one rtl: or model: device' "$heddle" debug --device usb -- true
finish
