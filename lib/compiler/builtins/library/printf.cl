// Formats one call of printf, whose arguments expand_printf.cpp has packed.
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable

typedef struct Stream Stream;
Stream *open_memstream(char **text, size_t *size);
int fprintf(Stream *stream, const char *format, ...);
int fputc(int character, Stream *stream);
int fclose(Stream *stream);
void free(void *memory);
void *newlocale(int categories, const char *name, void *base);
void *uselocale(void *locale);
void freelocale(void *locale);

typedef void (*Print)(const char *text, size_t size);

// Each scalar, and each element of a vector, has a letter and a slot.
typedef struct {
  constant char *kinds; // 's' for a pointer to constants, which may be a string; otherwise 'n'.
  const ulong *slots;
} Arguments;

// A conversion specification, translated for the C library.
typedef struct {
  char text[48];
  uint size;
  uint elements;
  char conversion;
} Specification;

HELPER bool is_one_of(char character, constant char *set) {
  while (*set != 0 && *set != character) {
    ++set;
  }
  return *set != 0;
}

HELPER void append(Specification *specification, char character) {
  specification->text[min(specification->size++, (uint)sizeof specification->text - 1)] = character;
}

// Reads from just after a percent sign. Returns what follows, or null if it makes no sense.
HELPER constant char *parse(constant char *at, Specification *specification) {
  specification->size = 0;
  append(specification, '%');
  while (is_one_of(*at, "-+ #.0123456789")) {
    append(specification, *at++);
  }
  specification->elements = *at != 'v';
  if (*at == 'v') {
    while (is_one_of(*++at, "0123456789") && specification->elements < 16) {
      specification->elements = 10 * specification->elements + *at - '0';
    }
  }
  constant char *modifier = at;
  while (is_one_of(*at, "hlz")) {
    ++at;
  }
  if (is_one_of(*at, "diouxX") && at != modifier) {
    if (modifier[0] != 'h') {
      append(specification, 'l');
    } else if (modifier[1] != 'l') {
      append(specification, 'h');
      if (modifier[1] == 'h') {
        append(specification, 'h');
      }
    }
  }
  specification->conversion = *at;
  append(specification, *at);
  append(specification, 0);
  const bool valid = is_one_of(*at, "diouxXcspaAeEfFgG") && specification->elements != 0 &&
                     specification->size <= sizeof specification->text;
  return valid ? at + 1 : 0;
}

HELPER bool convert(Stream *stream, const Specification *specification, Arguments *arguments) {
  for (uint element = 0; element < specification->elements; ++element) {
    const char kind = *arguments->kinds++;
    if (kind == 0 || (specification->conversion == 's' && kind != 's')) {
      return false;
    }
    if (element != 0) {
      fputc(',', stream);
    }
    const ulong slot = *arguments->slots++;
    const int written = is_one_of(specification->conversion, "aAeEfFgG")
                            ? fprintf(stream, specification->text, from_bits(slot))
                            : fprintf(stream, specification->text, slot);
    if (written < 0) {
      return false;
    }
  }
  return true;
}

// From a specification that it cannot meet, it writes the format as it stands.
HELPER bool format_into(Stream *stream, constant char *format, Arguments arguments) {
  bool sound = true;
  while (*format != 0) {
    if (sound && format[0] == '%' && format[1] != '%') {
      Specification specification;
      constant char *next = parse(format + 1, &specification);
      sound = next != 0 && convert(stream, &specification, &arguments);
      format = sound ? next : format;
    } else {
      fputc(*format, stream);
      format += sound && *format == '%' ? 2 : 1;
    }
  }
  return sound;
}

OUTLINED __attribute__((cold, minsize)) int
cpudev_printf(Print print, constant char *format, constant char *kinds, const ulong *slots) {
  char *text;
  size_t size;
  Stream *stream = open_memstream(&text, &size);
  if (stream == 0) {
    return -1;
  }
  // The host's locale may write a comma for the point, and commas part a vector's elements.
  const char name[] = {'C', 0};
  void *plain = newlocale(0, name, 0);
  void *hosts = uselocale(plain);
  const bool sound = format_into(stream, format, (Arguments){kinds, slots});
  uselocale(hosts);
  freelocale(plain);

  const bool whole = fclose(stream) == 0;
  if (whole) {
    print(text, size);
  }
  free(text);
  return sound && whole ? 0 : -1;
}
