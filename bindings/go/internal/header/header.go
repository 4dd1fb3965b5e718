// Package header reads the declarations in libcpudev's C headers. It relies on their regular style.
package header

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A Member is an enumerator, or a field of a struct.
type Member struct {
	Name string
	Type string // Of a field.
	Doc  string
}

// A Type is an enumeration or a struct. An enumeration that has no typedef has no name.
type Type struct {
	Name    string
	Doc     string
	Members []Member
}

// An API is all that the headers declare, in their order.
type API struct {
	Functions []string
	Enums     []Type
	Structs   []Type
}

const (
	comment    = `/\*\* ((?:[^*]|\*[^/])*)\*/`
	documented = `(?:` + comment + `\s*)?`
	trailing   = `(?:\s*/\*\*<((?:[^*]|\*[^/])*)\*/)?`
)

var (
	lineStart   = regexp.MustCompile(`\n\s*\*`)
	function    = regexp.MustCompile(`(?m)^CPUDEV_API\s[^(]*?(\w+)\(`)
	typedef     = regexp.MustCompile(comment + `\s*typedef u?int\d+_t (\w+);`)
	enumeration = regexp.MustCompile(documented + `enum \{([^}]*)\};`)
	valuesOf    = regexp.MustCompile(`^Values of #(\w+)`)
	enumerator  = regexp.MustCompile(documented + `(CPUDEV_\w+) = [^,/\n]+,?` + trailing)
	structure   = regexp.MustCompile(documented + `typedef struct (\w+) \{([^}]*)\}`)
	field       = regexp.MustCompile(documented + `(\w[\w *]*?) ?\b(\w+)(?:\[\d+\])?;` + trailing)
)

// Read parses the C headers in a folder.
func Read(folder string) (*API, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var all strings.Builder
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".h" {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			all.Write(text)
		}
	}
	api := parse(all.String())
	if len(api.Functions) == 0 || len(api.Enums) == 0 || len(api.Structs) == 0 {
		return nil, fmt.Errorf("%s does not hold libcpudev's headers", folder)
	}
	return api, nil
}

func parse(text string) *API {
	var api API
	for _, match := range function.FindAllStringSubmatch(text, -1) {
		api.Functions = append(api.Functions, match[1])
	}
	typeDocs := map[string]string{}
	for _, match := range typedef.FindAllStringSubmatch(text, -1) {
		typeDocs[match[2]] = oneLine(match[1])
	}
	for _, match := range enumeration.FindAllStringSubmatch(text, -1) {
		enum := Type{Doc: oneLine(match[1])}
		if name := valuesOf.FindStringSubmatch(enum.Doc); name != nil {
			enum = Type{Name: name[1], Doc: typeDocs[name[1]]}
		}
		for _, m := range enumerator.FindAllStringSubmatch(match[2], -1) {
			enum.Members = append(enum.Members, Member{Name: m[2], Doc: oneLine(m[1] + m[3])})
		}
		api.Enums = append(api.Enums, enum)
	}
	for _, match := range structure.FindAllStringSubmatch(text, -1) {
		record := Type{Name: match[2], Doc: oneLine(match[1])}
		for _, m := range field.FindAllStringSubmatch(match[3], -1) {
			record.Members = append(record.Members, Member{m[3], m[2], oneLine(m[1] + m[4])})
		}
		api.Structs = append(api.Structs, record)
	}
	return &api
}

func oneLine(comment string) string {
	return strings.Join(strings.Fields(lineStart.ReplaceAllString(comment, " ")), " ")
}
