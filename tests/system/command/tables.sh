#!/bin/sh
# Text files of `heddle exec` are read rightly or refused, with their line.
# shellcheck disable=SC2016 # Messages quote names in backticks.
. tests/system/command/support.sh
echo 'kernel void k(global uchar *a) {}' > k.cl
heddle-cc k.cl -o k.elf

# reads NAME FILE TEXT NUMBERS [PREFIX], where TEXT is a format of printf
reads() {
    # shellcheck disable=SC2059
    printf -- "$3" > "$2"
    expect "$1" "$(heddle exec k.elf "a=${5:-float:}@$2" 2>&1)" "a = $4"
}

# refuses NAME FILE TEXT MESSAGE [PREFIX]
refuses() {
    # shellcheck disable=SC2059
    printf -- "$3" > "$2"
    says "$1" 2 "$2$4" heddle exec k.elf "a=${5:-float:}@$2"
}

reads commas a.csv '1,2\n3,4\n' '1 2 3 4'
reads tabs a.TSV '1\t2\r\n3\t4\r\n' '1 2 3 4'
reads semicolons a.csv '1.5; 2\r3 ;4' '1.5 2 3 4'
reads quotes a.csv '\357\273\277"1"," 2 "\r\n"3", "4"\r\n' '1 2 3 4'
reads comments a.csv '# x, y; "z\n1,2 # one\n\n#TODO\n3,4\t# two\n' '1 2 3 4'
reads empty_rows_around a.csv ',\n\n1,2\n3,4\n,\n\n' '1 2 3 4'
reads every_row_ends_in_a_separator a.csv '1;2;\n3;4;\n' '1 2 3 4'
reads doubled_line_ends a.csv '1\r\r\n2\r\r\n' '1 2'
reads padded_numbers a.csv '001,002\n010,100\n' '1 2 10 100'
reads a_list a.txt '  1   2 3\n\n\t4\n5 # five' '1 2 3 4 5'
reads a_wrapped_list a.txt '1, 2, 3,\n4, 5\n' '1 2 3 4 5'
reads decimal_commas_on_request a.csv '1,5;"2,25"\n3;4' '1.5 2.25 3 4' float:decimal-comma:
reads a_column_of_them a.dat '1,5\n2\n' '1.5 2' decimal-comma:float:
reads whole_floats a.csv '7.0,-2.000000000000000000e+00' '7 -2' int:
reads the_largest a.csv '18446744073709551615,0xff' '18446744073709551615 255' ulong:
reads text_as_bytes a.dat 'hi 1' '104 105 32 49' uchar:
reads digits_as_bytes a.txt '12' '49 50' raw:
reads another_name_as_text a.dat '1 2' '1 2' txt:

refuses decimal_comma a.csv '3;4\n1;2,5\n' ':2: `2,5` could be one number or several'
refuses quoted_decimal_comma a.csv '"1,5","2"' ':1: `1,5` could be'
refuses decimal_comma_in_tsv a.tsv '1,5\n2,5\n' ':1: `1,5` could be'
refuses decimal_commas_in_a_list a.txt '1,5 2,5' ':1: `5 2` could be'
refuses a_column_of_decimal_commas a.txt '1,5\n2\n' ':2: this row has 1 numbers, and line 1 has 2'
refuses thousands a.csv '1,000\n2,500\n' ':1: `,000` looks like the end of a number'
refuses quoted_thousands a.csv '7\n"1,234.5"\n' ':2: `1,234.5` could be'
refuses spaced_thousands a.csv '1 234\n5 678\n' ':1: `1 234` could be'
refuses dotted_thousands a.csv '7.000' ':1: `7.000` is not a signed integer' int:
refuses points_beside_decimal_commas a.csv '1.234;2,5' ':1: `1.234` has a point' float:decimal-comma:
refuses empty_cell a.csv '1,2,3\n1,,3\n' ':2: cell 2 is empty'
refuses empty_first_cell a.tsv '\t2\n\t4\n' ':1: cell 1 is empty'
refuses empty_last_cell a.csv '1,2\n3,\n' ':2: cell 2 is empty'
refuses empty_last_cell_first a.csv '1,\n3,4\n' ':1: cell 2 is empty'
refuses empty_last_cell_alone a.csv '1,2,\n' ':1: cell 3 is empty'
refuses empty_cell_in_a_list a.txt '1\t\t3\n' ':1: cell 2 is empty'
refuses empty_cell_of_a_column a.csv '1\n\n3\n' ':2: this row is empty'
refuses quoted_empty_cell a.csv '1\n""\n3\n' ':2: cell 1 is empty'
refuses quoted_empty_last_cell a.csv '1\n2\n""\n' ':3: cell 1 is empty'
refuses empty_row a.csv '1,2\n,\n3,4\n' ':2: this row is empty'
refuses ragged a.csv '1,2\n3,4,5\n' ':2: this row has 3'
for value in '#N/A' '#DIV/0!' '#NAME?' '1.#INF' NA; do
    refuses "missing_$value" a.csv "1\n$value\n3\n" ":2: \`$value\` is not a number"
done
refuses heading a.csv 'x,y\n1,2\n' ':1: `x` is not a number; if this line is a heading'
refuses open_quote a.csv '1,"2\n3,4\n' ':1: its quotes'
refuses too_large a.csv '1\n256\n' ':2: `256` is not an unsigned integer of 8 bits' uchar:
refuses negative a.csv '-1' ':1: `-1` is not an unsigned' ulong:
refuses fraction a.csv '1.5' ':1: `1.5` is not a signed' int:
refuses float_too_large a.csv '1e39' ':1: `1e39` is not a float'
refuses utf16 a.csv '\377\3761\000,\0002\000' ': it is UTF-16'
refuses no_numbers a.csv '# none\n' ': it has no numbers'
refuses numbers_by_another_name a.dat '1 2\n3 4\n' ': it reads as a list of numbers; put txt:'
refuses with_a_heading a.dat 'x y\n3 4\n' ': it reads as a list'
refuses in_utf16 a.dat '\377\3761\000 \0002\000' ': it reads as a list'
printf '1,5\n-2,25\n3,5\n' > a.csv
says a_float_for_each_line 2 'a.csv:1: each line could be two' heddle exec k.elf --global 3 a=float:@a.csv
says unless_it_is_said 0 'a = 1 5 -2 25 3 5' heddle exec k.elf --global 3 a=float:csv:@a.csv
says empty_on_the_command_line 2 'number 2, ``, is not' heddle exec k.elf a=1,,3

floats='0.1 -0 1e-45 3.4028235e+38 1.00000012 16777216 inf -inf nan 123456.79 5 1e+10'
shown=$(heddle exec k.elf "a=float:$floats")
for file in b.csv b.tsv b.txt b.npy b.bin; do
    heddle exec k.elf --global 4,3 "a=float:$floats" --save "a=$file"
    expect "floats_come_back_from_$file" "$(heddle exec k.elf "a=float:@$file")" "${shown:-something}"
done
expect rows_from_the_range "$(heddle exec k.elf --global 3,2 a=range:6 --save a=csv:/dev/stdout)" '0,1,2
3,4,5'
printf '1;2\n3;4\n5;6\n' > a.csv
expect rows_from_the_file "$(heddle exec k.elf a=@a.csv --save a=tsv:/dev/stdout | tr '\t\n' '_ ')" '1_2 3_4 5_6 '
exit $status
