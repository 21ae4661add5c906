#!/bin/sh
# What `heddle embed` refuses.
set -u
. tests/support/expect.sh
folder=tests/system/bare

says a_name_that_is_code 2 'cannot be the name' build/bin/heddle embed build/$folder/kernels.bin 'a; b'
says source_in_place_of_a_binary 1 'heddle-cc makes one' build/bin/heddle embed $folder/kernels.cl a
says a_missing_file 1 'No such file' build/bin/heddle embed $folder/absent a
exit $status
