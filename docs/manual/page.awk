# Doxygen's filter for the Markdown pages. They are written to be read in the repository, so this
# turns their links to files and headings into Doxygen's references. It keeps the lines' numbers.

# Takes a path from the top of the checkout.
function page_id(path) {
  if (path == "README.md") return "index"
  sub(/^docs\//, "", path)
  sub(/(\/README)?\.md$/, "", path)
  gsub(/\//, "-", path)
  return "page-" path
}

# The path, from the top of the checkout, of a file that this page links to.
function resolve(link,    path) {
  path = folder link
  while (sub(/[^\/.]+\/\.\.\//, "", path)) {}
  return path
}

# A heading's anchor, as Git hosts spell it.
function slug(heading) {
  heading = tolower(heading)
  gsub(/[^a-z0-9_ -]/, "", heading)
  gsub(/ /, "-", heading)
  return heading
}

function reference(label, target,    parts, path) {
  if (target ~ /^[a-z]+:|\.svg$/) return "[" label "](" target ")"
  split(target, parts, "#")
  path = parts[1] == "" ? file : resolve(parts[1])
  if (path ~ /^(docs\/.+|[^\/]+)\.md$/) {
    target = page_id(path) (parts[2] == "" ? "" : "-" parts[2])
    # The list or table of pages in each README gives the manual its order.
    if (file ~ /README/ && /^[-|] \[/ && index($0, label) == 4) {
      return "@subpage " target " \"" label "\""
    }
    return "[" label "](@ref " target ")"
  }
  if (!sub(/^(include|examples)\//, "", path) || path ~ /\.txt$/) return label
  return "[" label "](@ref " path ")"
}

# Doxygen links a call's name only after "::", and takes a quote in code only in double backticks.
function mend_code(text,    count, parts, i) {
  count = split(text, parts, "`")
  if (count % 2 == 0) return text
  text = parts[1]
  for (i = 2; i < count; i += 2) {
    if (parts[i] in calls) parts[i] = "::" parts[i]
    if (parts[i] ~ /'/) parts[i] = "`" parts[i] "`"
    text = text "`" parts[i] "`" parts[i + 1]
  }
  return text
}

BEGIN {
  while (("cat include/cpudev/*.h" | getline) > 0) {
    if (/^CPUDEV_API/ && match($0, /cpudev_[a-z_]+\(/)) calls[substr($0, RSTART, RLENGTH - 1)]
  }
}

FNR == 1 {
  match(FILENAME, /(docs\/(guide|reference|internals)\/)?[^\/]+$/)
  file = folder = substr(FILENAME, RSTART)
  sub(/[^\/]+$/, "", folder)
  page = page_id(file)
  gsub(/`/, "")
  print $0 " {#" (page == "index" ? "mainpage" : page) "}"
  next
}

/^ *```/ { in_code = !in_code }
in_code { print; next }

# Doxygen would show the markup of code in a heading.
/^##+ / {
  gsub(/`/, "")
  print $0 " {#" page "-" slug(substr($0, length($1) + 2)) "}"
  next
}

{
  done = ""
  rest = $0
  while (match(rest, /\[[^]]*\]\([^)]*\)/)) {
    split(substr(rest, RSTART + 1, RLENGTH - 2), link, /\]\(/)
    done = done substr(rest, 1, RSTART - 1)
    rest = substr(rest, RSTART + RLENGTH)
    done = done reference(link[1], link[2])
  }
  print mend_code(done rest)
}
