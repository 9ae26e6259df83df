# cmake -DASSETS=FOLDER -DSCRIPTS=a.js,b.js -DOUTPUT=FILE -P embed_assets.cmake
# Writes the C++ file that defines `page_template`.
cmake_minimum_required(VERSION 3.25)

# The SHA-256 of a variable's text in base64, by which the page's security policy admits it.
function(digest_for_policy variable result)
    set(letters "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
    string(SHA256 hex "${${variable}}")
    string(APPEND hex "00")
    set(digest "")
    foreach(at RANGE 0 63 3)
        string(SUBSTRING "${hex}" ${at} 3 twelve_bits)
        foreach(shift IN ITEMS 6 0)
            math(EXPR index "(0x${twelve_bits} >> ${shift}) & 63")
            string(SUBSTRING "${letters}" ${index} 1 letter)
            string(APPEND digest "${letter}")
        endforeach()
    endforeach()
    string(SUBSTRING "${digest}" 0 43 digest)
    set(${result} "sha256-${digest}=" PARENT_SCOPE)
endfunction()

file(READ "${ASSETS}/page.css" style)
set(script "\"use strict\";\n")
string(REPLACE "," ";" scripts "${SCRIPTS}")
foreach(name IN LISTS scripts)
    file(READ "${ASSETS}/${name}" text)
    string(APPEND script "${text}")
endforeach()
digest_for_policy(style style_digest)
digest_for_policy(script script_digest)

file(READ "${ASSETS}/page.html" page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "#include \"reports/page/assets.hpp\"

const std::string_view miscue::page::page_template = R\"miscue_page(${page})miscue_page\";
")
