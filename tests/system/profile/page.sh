#!/bin/sh
# The profile's page in Chromium, with no network, for a source that tries to be markup.
. tests/system/profile/support.sh

{
    printf '// </script><script>document.title = "broken"</script> <!-- caf\351 @PROFILE@\r\n'
    printf 'kernel void hostile(global float *out) {\r\n'
    printf '    out[get_global_id(0) * 4] *= 3; // <img src=x onerror="document.title = 1"> &amp;\r\n}\r\n'
} > '<b>.cl'
"$heddle" run --device "$tiny" --profile page.html --profile page.json -- \
    "$heddle" exec '<b>.cl' --global 64 out=range:256 > log 2>&1 || fail run "$(cat log)"

# A sandbox cannot start as root, as in most CI containers.
HOME=$scratch chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr --dump-dom \
    "file://$scratch/page.html" > dom 2> log || fail chromium "$(cat log)"
sed -n '/^<h1>/,$p; s/.*<\/script>.*\(<h1>\)/\1/p' dom > shown

count() {
    grep -oF -- "$1" shown | wc -l
}

equal no_script_fails_and_nothing_is_fetched "$(grep -c CONSOLE log)" 0
equal the_source_has_not_run "$(grep -c '<title>Heddle profile</title>' dom)" 1
equal the_source_is_shown_as_text \
    "$(count '>// &lt;/script&gt;&lt;script&gt;document.title = "broken"&lt;/script&gt; &lt;!-- caf')" 1
equal the_source_makes_no_element "$(sed 's/title="[^"]*"//g' shown | grep -c '<img\|<b>\.cl')" 0
equal the_verdict_is_shown "$(count "class=\"verdict\">$(jq -r '.kernels[0].verdict' page.json)<")" 1
equal every_instruction_has_a_row "$(count 'class="instruction')" \
    "$(jq '.kernels[0].instructions | length' page.json)"
equal both_charts_are_drawn "$(count '<svg class="timeline"') $(count '<svg class="roofline"')" '1 1'
equal every_figure_is_a_number "$(grep -c 'NaN\|undefined\|Infinity' shown)" 0
equal transfers_are_shown "$(count 'Transfers: <b>')" 1
finish
