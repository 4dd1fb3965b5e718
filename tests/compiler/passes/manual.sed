# Turns the manual's excerpts into FileCheck's checks. The dump's next heading ends each one's range.
/^; after /{
  s/^; (.*)/CHECK-LABEL: *** IR \1 ***/
  1!s/^/CHECK-LABEL: *** IR after\n/
  b
}
s/ *;.*//
s/ *[.]{3} */{{.*}}/g
s/%[a-z_]+([.][0-9])?/%{{[^ ,)]+}}/g
s/^/CHECK: /
