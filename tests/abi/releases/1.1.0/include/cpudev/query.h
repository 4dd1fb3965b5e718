/** @file
 * The list of queries, with enough about their types to print any answer.
 *
 * Everything here belongs to the library and stays valid for the life of the process. The records
 * never change; later versions add queries, enumerators and units.
 */
#ifndef CPUDEV_QUERY_H
#define CPUDEV_QUERY_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** How to read a value. */
typedef uint32_t cpudev_value_kind;

/** Values of #cpudev_value_kind. */
enum {
  CPUDEV_VALUE_BOOL = 1,     /**< A #cpudev_bool. */
  CPUDEV_VALUE_UNSIGNED = 2, /**< An unsigned integer of 4 or 8 bytes. */
  CPUDEV_VALUE_ENUM = 3,     /**< A `uint32_t` that equals one of the enumerators. */
  CPUDEV_VALUE_FLAGS = 4,    /**< A `uint32_t` in which each enumerator is a bit. */
  CPUDEV_VALUE_STRING = 5,   /**< Text with a NUL at its end. Its type has size 1. */
  CPUDEV_VALUE_HANDLE = 6,   /**< A handle, lent without a new reference. */
  CPUDEV_VALUE_RECORD = 7    /**< A struct made of the fields. */
};

/** What a number counts. */
typedef uint32_t cpudev_unit;

/** Values of #cpudev_unit. */
enum {
  CPUDEV_UNIT_NONE = 0,         /**< A plain number. */
  CPUDEV_UNIT_BYTES = 1,        /**< Bytes. */
  CPUDEV_UNIT_BITS = 2,         /**< Bits. */
  CPUDEV_UNIT_MEGAHERTZ = 3,    /**< Megahertz. */
  CPUDEV_UNIT_NANOSECONDS = 4,  /**< Nanoseconds. */
  CPUDEV_UNIT_MICROSECONDS = 5, /**< Microseconds. */
  CPUDEV_UNIT_CPU = 6,          /**< The operating system's number for a CPU. */
  CPUDEV_UNIT_CODE = 7,         /**< An identifier that is usually written in hexadecimal. */
  CPUDEV_UNIT_INDEX = 8         /**< A position in a list, or #CPUDEV_NO_INDEX. */
};

/** As a position in a list: there is no such thing, or the machine does not tell. */
#define CPUDEV_NO_INDEX 0xffffffffU

/** One named value of an enumeration, or one named flag. */
typedef struct cpudev_enumerator {
  const char *name;  /**< In lower case and without its prefix, such as "read_write". */
  uint32_t value;    /**< The value, or the flag's bit. */
  uint32_t reserved; /**< Zero. */
} cpudev_enumerator;

/** One member of a record. */
typedef struct cpudev_field {
  const char *name;                     /**< As the struct spells it. */
  const struct cpudev_value_type *type; /**< Never a string. */
  size_t offset;                        /**< In bytes, from the start of the record. */
} cpudev_field;

/** The type of an answer, of each element of an answer that is a list, or of a field. */
typedef struct cpudev_value_type {
  const char *name;                     /**< As C spells it, such as "uint32_t". */
  const cpudev_enumerator *enumerators; /**< `count` of them for an enum or flags, else NULL. */
  const cpudev_field *fields;           /**< `count` of them for a record, else NULL. */
  uint32_t count;                       /**< The number of enumerators or fields. */
  cpudev_value_kind kind;               /**< How to read it. */
  uint32_t size;                        /**< The bytes in one value. */
  cpudev_unit unit;                     /**< What it counts, if it is a number. */
} cpudev_value_type;

/** Traits of a query. */
typedef uint32_t cpudev_query_flags;

/** Values of #cpudev_query_flags. */
enum {
  /** The answer is a list of values, perhaps an empty one. */
  CPUDEV_QUERY_LIST = 1,
  /** The answer may change from call to call. All others are fixed. */
  CPUDEV_QUERY_LIVE = 2,
  /** It asks about a GPU, FPGA or image feature, and exists for the sake of ported code. */
  CPUDEV_QUERY_NOT_OFFERED = 4
};

/** One query. */
typedef struct cpudev_query {
  const char *name;              /**< Without its prefix, such as "MAX_COMPUTE_UNITS". */
  const cpudev_value_type *type; /**< The answer's type, or that of its elements. */
  uint32_t id;                   /**< The value to pass to the `get_info` call. */
  cpudev_query_flags flags;      /**< Its traits. */
} cpudev_query;

/** Lends the array of all queries that cpudev_platform_get_info() knows, in order of id. */
CPUDEV_API cpudev_status cpudev_platform_list_queries(const cpudev_query **queries,
                                                      uint32_t *count);

/** Lends the array of all queries that cpudev_device_get_info() knows, in order of id. */
CPUDEV_API cpudev_status cpudev_device_list_queries(const cpudev_query **queries, uint32_t *count);

CPUDEV_END_DECLS

#endif
