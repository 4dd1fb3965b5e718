package main

import (
	"regexp"
	"strings"
)

// Enumerations that have no typedef in C, by the prefix of their values.
var unnamedEnums = map[string]string{
	"CPUDEV_PARAMETER_": "cpudev_parameter_kind",
	"CPUDEV_SCALAR_":    "cpudev_scalar",
	"CPUDEV_SPACE_":     "cpudev_address_space",
	"CPUDEV_QUALIFIER_": "cpudev_qualifiers",
}

// Enumerations whose values are bits, besides those whose name ends in _flags.
var flagSets = set("cpudev_affinity_domain", "cpudev_execution_capabilities", "cpudev_fp_config",
	"cpudev_memory_orders", "cpudev_memory_scopes", "cpudev_usm_access", "cpudev_qualifiers",
	"cpudev_checks")

// The structs that queries return. The binding fills in all others through cgo.
var records = set("cpudev_cache", "cpudev_numa_node", "cpudev_core_kind", "cpudev_cpu",
	"cpudev_matrix_combination", "cpudev_partition_property")

// What each set of queries asks about.
var subjects = map[string]string{
	"cpudev_platform_info":  "Platform",
	"cpudev_device_info":    "*Device",
	"cpudev_program_info":   "*Program",
	"cpudev_build_info":     "*Build",
	"cpudev_kernel_info":    "*Kernel",
	"cpudev_parameter_info": "parameterOf",
	"cpudev_memory_info":    "Address",
}

// An answer is the Go type of a query's result, and the function that decodes it.
type answer struct{ goType, decoder string }

// Answers that are more than a copy of the bytes, by the query's name or else its C type.
var answers = map[string]answer{
	"char[]":                              {"string", "decodeText"},
	"cpudev_bool":                         {"bool", "decodeBool"},
	"uint8_t[]":                           {"[]byte", "decodeBytes"},
	"cpudev_device":                       {"*Device", "decodeDevice"},
	"cpudev_device[]":                     {"[]*Device", "decodeDevices"},
	"CPUDEV_PLATFORM_INFO_EXTENSIONS":     {"[]string", "decodeNames"},
	"CPUDEV_DEVICE_INFO_EXTENSIONS":       {"[]string", "decodeNames"},
	"CPUDEV_DEVICE_INFO_ISA_FEATURES":     {"[]string", "decodeNames"},
	"CPUDEV_DEVICE_INFO_BUILT_IN_KERNELS": {"[]string", "decodeKernelNames"},
	"CPUDEV_PROGRAM_INFO_KERNEL_NAMES":    {"[]string", "decodeKernelNames"},
}

var irregularNames = map[string]string{
	"uint32_t":          "uint32",
	"uint64_t":          "uint64",
	"uint64_t[3]":       "[3]uint64",
	"size_t":            "uint",
	"void *":            "Address",
	"cpudev_usm_access": "USMCapabilities", // USMAccess is one of its values.
}

var spellings = map[string]string{"error": "Err", "cpus": "CPUs", "mhz": "MHz", "onetbb": "OneTBB",
	"opencl": "OpenCL", "aarch64": "AArch64", "image2d": "Image2D", "image3d": "Image3D"}

var initialisms = set("2d", "3d", "bf16", "cpu", "dmr", "esimd", "eu", "fma", "fp", "fpga", "gnr",
	"gpu", "hw", "id", "il", "ip", "isa", "mca", "numa", "os", "pci", "simd", "spr", "srgb", "usm",
	"uuid", "vpu")

func set(names ...string) map[string]bool {
	result := map[string]bool{}
	for _, name := range names {
		result[name] = true
	}
	return result
}

// goName spells a C type, constant or field as Go does.
func goName(name string) string {
	if irregular, ok := irregularNames[name]; ok {
		return irregular
	}
	var result strings.Builder
	for _, word := range strings.Split(strings.TrimPrefix(strings.ToLower(name), "cpudev_"), "_") {
		switch {
		case spellings[word] != "":
			result.WriteString(spellings[word])
		case initialisms[word]:
			result.WriteString(strings.ToUpper(word))
		default:
			result.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	// Kernel.Parameters gives all of these answers at once.
	return strings.NewReplacer("ParameterInfo", "parameterInfo", "X8664", "X86_64").Replace(result.String())
}

var (
	reference = regexp.MustCompile(`#\w+`)
	// Sentences about C's references and calls are dropped, since they do not hold in Go.
	onlyForC = regexp.MustCompile(` It gets no new reference[^.]*\.|` +
		`,? (with single spaces between|with .;. between|joined by .;.)`)
	wording = strings.NewReplacer("`", "", "null on", "nil on",
		"cpudev_device_options::max_threads", "Caps.MaxThreads",
		"cpudev_memory_options::numa_node", "MemoryOptions.NUMANode",
		"cpudev_event_get_times()", "Event.Times",
		"cpudev_program_load_memory()", "Device.LoadImage", "local_size", "GroupSize", "global_size", "Size")
)

// goDoc rewords a Doxygen comment.
func goDoc(doc string) string {
	doc = wording.Replace(onlyForC.ReplaceAllString(doc, ""))
	return reference.ReplaceAllStringFunc(doc, func(name string) string { return goName(name[1:]) })
}
