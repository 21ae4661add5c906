#!/bin/sh
# No output replaces an input, another output or a program, and a failure leaves earlier files whole.
# shellcheck disable=SC2016 # Inner shells expand these.
. tests/system/command/support.sh
printf '#include "size.def"\nkernel void k(global int *a) { a[0] = SIZE; }\n' > kernel
echo '#define SIZE 7' > size.def
echo 'kernel void k(global int *a) {}' > other.cl
echo 'cat data > /dev/null' > program
printf '#!/bin/sh\n' > script
echo 1 > data.txt
echo 'precious' > data
echo 'earlier' | tee old.json old.xml old.csv old.svg > old.txt
cp "$root/hw/configs/icebreaker.ini" core.cfg
ln -s core.cfg core.ini
chmod +x program
ln -s data link
ln data twin
ln -s new.txt dangling
mkdir folder

snapshot() {
    find . -type f -exec cksum {} + | sort
}

# harmless NAME STATUS TEXT COMMAND...: as `says`, and no file has changed or appeared.
harmless() {
    before=$(snapshot)
    says "$@"
    expect "$1_changes_nothing" "$(snapshot)" "$before"
}

set -- heddle exec kernel --options -I.
harmless forgotten_name 2 './program, which is a program' heddle run --trace ./program data
harmless script_without_its_mode 2 'which is a program' heddle run --trace script sh
harmless source 2 'which is source' heddle run --junit other.cl ./program
for spelling in data ./folder/../data link twin --input=data a=@data; do
    harmless "argument_$spelling" 2 'an argument of the program' heddle run --trace data -- ./program "$spelling"
done
harmless standard_input 2 'standard input' sh -c 'heddle run --trace data -- cat < data'
harmless standard_output 2 'where the shell sends' sh -c 'heddle run --trace data -- true >> data'
harmless two_outputs 2 'given twice' heddle run --profile old.json --junit ./old.json -- true
harmless two_new_outputs 2 'given twice' heddle run --trace new.txt --junit dangling -- true
harmless configuration 2 "the device's configuration" heddle run --device model:core.ini --trace core.cfg -- true
harmless absent_device 1 'no device' heddle run --device model:none --profile old.json --junit old.xml -- true
harmless one_bad_path 1 'cannot write none/a.xml' heddle run --profile old.json --junit none/a.xml -- true
harmless a_folder 1 'Is a directory' heddle run --junit folder -- true
harmless absent_program 127 'old.xml is left' heddle run --profile old.json --junit old.xml -- ./none
harmless failure_before_any_kernel 1 'old.json is left' heddle run --profile old.json -- false

harmless exec_source 2 "the kernel's file" "$@" a=1 --save a=./kernel
harmless exec_header 2 'size.def, which is an input' "$@" a=1 --save a=size.def
harmless exec_data 2 'data.txt, which is an input' "$@" a=@data.txt --save a=./data.txt
harmless exec_twice 2 'given twice' "$@" a=1 --save a=new.txt --save a=dangling
harmless exec_configuration 2 'configuration' "$@" --device model:core.ini a=1 --save a=core.cfg
harmless exec_fault 3 'out of bounds' "$@" --check a=char:1 --save a=old.txt
harmless exec_one_cannot_be_made 1 'whole numbers from 0' "$@" --global 2,1 a=0,-1 --save a=old.txt --save a=b.png
harmless exec_full_disk 1 'File too large' \
    sh -c 'trap "" XFSZ; ulimit -f 64; "$@" a=range:16000 --save a=old.txt' - "$@"

harmless sweep_program 2 'which is a program' heddle sweep --vary lanes=4 --csv ./program data
harmless sweep_argument 2 'an argument' heddle sweep --vary lanes=4 --csv old.csv -- ./program old.csv
harmless sweep_twice 2 'given twice' heddle sweep --vary lanes=4 --csv old.svg --plot old.svg -- true
harmless sweep_base 2 'base configuration' heddle sweep --base core.ini --vary lanes=4 --csv core.cfg -- true
harmless sweep_failure 1 'old.csv is left' \
    heddle sweep --base icebreaker --vary lanes=2 --csv old.csv --plot old.svg -- false

heddle-cc other.cl -o other.elf
harmless cc_source 2 'replace this source' heddle-cc -I. kernel -o ./kernel
harmless cc_standard_input 2 'replace this source' sh -c 'heddle-cc -I. - -o kernel < kernel'
harmless cc_binary 2 'replace this source' heddle-cc -S other.elf -o other.elf
harmless cc_included 2 'replace this source' heddle-cc -I. kernel -o size.def
echo '1, 2' > table.numbers
printf 'constant int table[] = {\n#include "table.numbers"\n};\n' > lookup.cl
says cc_included_with_any_name 2 'replace this source' heddle-cc lookup.cl -o table.numbers
expect cc_keeps_that_file "$(cat table.numbers)" '1, 2'
rm table.numbers lookup.cl
harmless cc_header 2 'replace this source' heddle-cc --header size.def link other.cl -o twin
harmless cc_forgotten_name 2 'replace this source' heddle-cc -I. -o other.cl kernel
harmless cc_configuration 2 'replace this' heddle-cc --board core.ini other.cl -o core.ini
harmless cc_program 2 'replace this program' heddle-cc other.cl -o program
harmless cc_failure 1 'error' heddle-cc size.def data -o other.elf
harmless cc_full_disk 1 'File too large' sh -c 'trap "" XFSZ; ulimit -f 1; heddle-cc other.cl -o other.elf'
says cc_again 0 '' sh -c 'for n in 1 2; do
    heddle-cc other.cl -o other.elf && heddle-cc -S other.cl -o out.s && heddle-cc -E other.cl -o out.cl || exit; done'
expect cc_to_a_redirected_stdout "$({ echo first && heddle-cc -S other.cl -o /dev/stdout; } > all.log; sed 1q all.log)" first

says a_file_that_the_program_reads 1 'the output of --trace is in' \
    heddle run --trace data -- sh -c './program && "$@" a=1' - "$@"
expect is_kept "$(cat data) $(head -c 10 data.1)" 'precious # kernel k'
says a_file_that_the_program_writes 1 'its.1.xml' heddle run --allow-no-kernel --junit its.xml -- sh -c 'echo mine > its.xml'
expect is_kept_too "$(cat its.xml)" mine

chmod 600 old.txt
ln -s old.txt latest.txt
for round in 1 2; do
    says "round_$round" 0 '' heddle run --profile old.json --junit old.xml --trace trace.log -- \
        sh -c 'cat trace.log > /dev/null 2>&1; "$@"' - "$@" a=0,$round --save a=latest.txt
done
expect outputs_are_replaced "$(xargs < old.txt) $(jq .version old.json) $(grep -c 'failures="0"' old.xml)" '7 2 1 1'
expect links_and_modes_stay "$(readlink latest.txt) $(stat -c %a old.txt)" 'old.txt 600'

expect a_pipe "$("$@" a=0 --save a=/dev/stdout | od -An -td4 | xargs)" 7
{ echo first && "$@" a=0 --print a --save a=txt:/dev/stdout && echo last; } > all.log
expect a_redirected_stdout "$(xargs < all.log)" 'first a = 7 7 last'
mkfifo fifo
heddle run --allow-no-kernel --junit fifo -- true &
expect a_named_pipe "$(grep -c '<testsuite ' fifo)" 1
wait
says the_null_device 0 '' heddle run --junit /dev/null --trace /dev/null -- "$@" a=0
exit $status
