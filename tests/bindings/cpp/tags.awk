# Lists the tags that the headers define, so that a new one is tested without being named.
/^namespace [a-z_]*info/ { space = $2 }
/^template <int Rank/ { arguments = "<3>" }
/^using [a-z0-9_]+ =/ && $2 != "query" {
  print "TAG(" space ", " $2 arguments ")"
  arguments = ""
}
