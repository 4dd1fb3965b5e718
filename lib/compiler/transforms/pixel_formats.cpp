#include "transforms/pixel_formats.hpp"

#include "ir/address_space.hpp"
#include "ir/cloning.hpp"
#include "ir/structured_control.hpp"
#include "target/image.hpp"

#include <llvm/IR/Module.h>

#include <cmath>

namespace cpudev::compiler {
using namespace llvm;

namespace {

using target::ChannelEncoding;
using target::ChannelOrderInfo;
using target::ChannelTypeInfo;

constexpr unsigned alpha_component = 3;
/// In an order's code, it stands for a component that no channel has.
constexpr uint32_t absent_channel = 0xff;

bool holds_integers(const ChannelTypeInfo &type) {
  return type.encoding == ChannelEncoding::signed_integer ||
         type.encoding == ChannelEncoding::unsigned_integer;
}

bool has_sign(const ChannelTypeInfo &type) {
  return type.encoding == ChannelEncoding::signed_integer ||
         type.encoding == ChannelEncoding::snorm;
}

/// Where a channel lies in the bits of its pixel.
struct ChannelBits {
  ChannelBits(const ChannelTypeInfo &type, unsigned channel) {
    if (!type.is_packed()) {
      count = 8 * type.bytes;
      first = channel * count;
      return;
    }
    count = type.packed_bits[channel];
    for (const unsigned lower : drop_begin(type.packed_bits, channel + 1)) {
      first += lower;
    }
  }

  unsigned first = 0;
  unsigned count = 0;
};

Value *float_constant(IRBuilderBase &builder, double value) {
  return ConstantFP::get(builder.getFloatTy(), value);
}

/// The first 32 bits of a pixel are in the first of `words`. Returns a float or an i32.
Value *decode_channel(IRBuilderBase &builder, const ChannelTypeInfo &type, ArrayRef<Value *> words,
                      ChannelBits bits) {
  Value *word = words[bits.first / 32];
  const unsigned shift = bits.first % 32;
  Value *number =
      has_sign(type)
          ? builder.CreateAShr(builder.CreateShl(word, 32 - bits.count - shift), 32 - bits.count)
          : builder.CreateAnd(builder.CreateLShr(word, shift), maxUIntN(bits.count));
  if (holds_integers(type)) {
    return number;
  }
  if (type.encoding == ChannelEncoding::real) {
    Type *stored = bits.count == 16 ? builder.getHalfTy() : builder.getFloatTy();
    number = builder.CreateTrunc(number, builder.getIntNTy(bits.count));
    return builder.CreateFPExt(builder.CreateBitCast(number, stored), builder.getFloatTy());
  }
  const int64_t greatest = has_sign(type) ? maxIntN(bits.count) : maxIntN(bits.count + 1);
  if (has_sign(type)) {
    number = builder.CreateBinaryIntrinsic(Intrinsic::smax, number,
                                           ConstantInt::getSigned(number->getType(), -greatest));
  }
  // For every width, the product is exactly 1 at the greatest number, and within 1.5 ulp.
  return builder.CreateFMul(builder.CreateSIToFP(number, builder.getFloatTy()),
                            float_constant(builder, 1 / static_cast<double>(greatest)));
}

/// Returns an i32 with zeros above the channel's bits.
Value *encode_channel(IRBuilderBase &builder, const ChannelTypeInfo &type, Value *component,
                      unsigned bits) {
  Type *word = builder.getInt32Ty();
  const int64_t least = has_sign(type) ? minIntN(bits) : 0;
  const int64_t greatest = has_sign(type) ? maxIntN(bits) : maxIntN(bits + 1);
  if (bits == 32) {
    return builder.CreateBitCast(component, word);
  }
  Value *number =
      builder.CreateBitCast(component, holds_integers(type) ? word : builder.getFloatTy());
  if (type.encoding == ChannelEncoding::real) {
    number = builder.CreateFPTrunc(number, builder.getHalfTy());
    return builder.CreateZExt(builder.CreateBitCast(number, builder.getInt16Ty()), word);
  }
  if (type.encoding == ChannelEncoding::unsigned_integer) {
    return lesser(builder, number, ConstantInt::get(word, greatest));
  }
  if (type.encoding == ChannelEncoding::signed_integer) {
    number =
        builder.CreateBinaryIntrinsic(Intrinsic::smin, number, ConstantInt::get(word, greatest));
    number =
        builder.CreateBinaryIntrinsic(Intrinsic::smax, number, ConstantInt::getSigned(word, least));
    return builder.CreateAnd(number, maxUIntN(bits));
  }
  Value *low = float_constant(builder, static_cast<double>(least));
  Value *high = float_constant(builder, static_cast<double>(greatest));
  // A NaN must become zero.
  if (has_sign(type)) {
    number = builder.CreateSelect(builder.CreateFCmpORD(number, number), number,
                                  float_constant(builder, 0));
  }
  number = builder.CreateFMul(number, high);
  number = builder.CreateSelect(builder.CreateFCmpOGT(number, low), number, low);
  number = builder.CreateSelect(builder.CreateFCmpOLT(number, high), number, high);
  // This sum rounds to the nearest even integer, and has it in its low bits.
  number = builder.CreateFAdd(number, float_constant(builder, 0x1.8p23));
  return builder.CreateAnd(builder.CreateBitCast(number, word), maxUIntN(bits));
}

/// Element `index` of a constant array, which `make` gives if the module lacks it.
Value *table_element(IRBuilderBase &builder, StringRef name, Value *index,
                     function_ref<Constant *()> make) {
  Module &module = *builder.GetInsertBlock()->getModule();
  GlobalVariable *table = module.getNamedGlobal(name);
  if (!table) {
    Constant *elements = make();
    table =
        new GlobalVariable(module, elements->getType(), true, GlobalValue::PrivateLinkage, elements,
                           name, nullptr, GlobalValue::NotThreadLocal, space::constant_memory);
  }
  Type *element = table->getValueType()->getArrayElementType();
  return builder.CreateLoad(
      element,
      builder.CreateInBoundsGEP(element, table, builder.CreateZExt(index, builder.getInt64Ty())));
}

Value *srgb_to_linear(IRBuilderBase &builder, Value *byte) {
  return table_element(builder, "cpudev.srgb", byte, [&] {
    std::array<float, 256> linear{};
    for (const auto &[number, value] : enumerate(linear)) {
      const double stored = static_cast<double>(number) / 255;
      value = static_cast<float>(stored <= 0.04045 ? stored / 12.92
                                                   : std::pow((stored + 0.055) / 1.055, 2.4));
    }
    return ConstantDataArray::get(builder.getContext(), linear);
  });
}

/// The bits of an alpha that no channel holds.
uint32_t opaque_alpha(const ChannelTypeInfo &type) {
  return holds_integers(type) ? 1 : std::bit_cast<uint32_t>(1.0F);
}

uint32_t loaded_channel(const ChannelOrderInfo &order, unsigned component) {
  return order.loaded[component] == '-' ? absent_channel : order.loaded[component] - '0';
}

uint32_t stored_component(const ChannelOrderInfo &order, unsigned channel) {
  return channel < order.stored.size() ? StringRef("rgba").find(order.stored[channel]) : 0;
}

std::optional<target::ImageFormat> known_format(const Value *format) {
  const auto *bits = dyn_cast<ConstantInt>(format);
  return bits ? std::optional(target::ImageFormat::of_bits(bits->getZExtValue())) : std::nullopt;
}

/// One integer for a pixel of up to 4 bytes, which then splits into channels without a shuffle.
Type *pixel_type(IRBuilderBase &builder, target::ImageFormat format) {
  const unsigned bytes = format.pixel_bytes();
  return bytes <= 4 ? static_cast<Type *>(builder.getIntNTy(8 * bytes))
                    : FixedVectorType::get(builder.getInt32Ty(), bytes / 4);
}

/// Whether the pixel is a colour as it stands.
bool needs_no_conversion(target::ImageFormat format) { return format.pixel_bytes() == 16; }

Colour load_known(IRBuilderBase &builder, target::ImageFormat format, Value *address,
                  Value *is_inside, Type *component_type) {
  const auto load = [&](Type *type) {
    // The border is the pixel whose bits are all zero.
    return builder.CreateSelect(is_inside, builder.CreateAlignedLoad(type, address, Align(1)),
                                Constant::getNullValue(type));
  };
  if (needs_no_conversion(format)) {
    return {load(FixedVectorType::get(component_type, 4))};
  }
  Value *pixel = load(pixel_type(builder, format));
  const SmallVector<Value *, 2> words =
      pixel->getType()->isVectorTy()
          ? SmallVector<Value *, 2>{builder.CreateExtractElement(pixel, uint64_t{0}),
                                    builder.CreateExtractElement(pixel, 1)}
          : SmallVector<Value *, 2>{builder.CreateZExt(pixel, builder.getInt32Ty())};
  const ChannelOrderInfo &order = *format.order_info();
  const ChannelTypeInfo &type = format.type_info();
  Colour colour;
  for (unsigned component = 0; component < 4; ++component) {
    const uint32_t channel = loaded_channel(order, component);
    Value *value = nullptr;
    if (channel == absent_channel) {
      value = builder.getInt32(component == alpha_component ? opaque_alpha(type) : 0);
    } else if (order.is_srgb && component != alpha_component) {
      value = srgb_to_linear(builder,
                             builder.CreateAnd(builder.CreateLShr(pixel, 8ULL * channel), 0xff));
    } else {
      value = decode_channel(builder, type, words, {type, channel});
    }
    colour.push_back(builder.CreateBitCast(value, component_type));
  }
  return colour;
}

void store_known(IRBuilderBase &builder, target::ImageFormat format, Value *address,
                 Value *colour) {
  if (needs_no_conversion(format)) {
    builder.CreateAlignedStore(colour, address, Align(1));
    return;
  }
  const ChannelOrderInfo &order = *format.order_info();
  SmallVector<Value *, 2> words(divideCeil(format.pixel_bytes(), 4), builder.getInt32(0));
  for (unsigned channel = 0; channel < order.stored.size(); ++channel) {
    const ChannelBits bits(format.type_info(), channel);
    // A component that was never set must not poison those that share its word.
    Value *component = builder.CreateExtractElement(colour, stored_component(order, channel));
    Value *encoded =
        builder.CreateFreeze(encode_channel(builder, format.type_info(), component, bits.count));
    Value *&word = words[bits.first / 32];
    word = builder.CreateOr(builder.CreateShl(encoded, bits.first % 32), word);
  }
  Type *type = pixel_type(builder, format);
  Value *pixel = type->isVectorTy() ? PoisonValue::get(type) : builder.CreateTrunc(words[0], type);
  for (unsigned index = 0; type->isVectorTy() && index < words.size(); ++index) {
    pixel = builder.CreateInsertElement(pixel, words[index], index);
  }
  builder.CreateAlignedStore(pixel, address, Align(1));
}

/// What is known only at run time of a format, from tables.
class AnyFormat {
public:
  AnyFormat(IRBuilderBase &builder, Value *format) : builder_(builder), format_(format) {}

  Value *channel_count() const {
    return of_order("cpudev.channel-counts",
                    [](const ChannelOrderInfo &order) { return order.stored.size(); });
  }

  Value *is_srgb() const {
    return builder_.CreateIsNotNull(of_order(
        "cpudev.srgb-orders", [](const ChannelOrderInfo &order) { return order.is_srgb; }));
  }

  Value *channel_of(Value *component) const {
    return of_order_at("cpudev.loaded-channels", loaded_channel, component);
  }

  Value *component_of(Value *channel) const {
    return of_order_at("cpudev.stored-components", stored_component, channel);
  }

  Value *of_type(StringRef name, function_ref<uint32_t(const ChannelTypeInfo &)> property) const {
    return table_element(builder_, name, type_index(), [&] {
      const auto values = to_vector(map_range(target::channel_types, property));
      return ConstantDataArray::get(builder_.getContext(), values);
    });
  }

  /// Builds `arm` for each type, and a switch between them.
  void switch_on_type(function_ref<void(const ChannelTypeInfo &)> arm) const {
    BasicBlock *after = add_block(builder_);
    SwitchInst *choice = builder_.CreateSwitch(type_index(), after);
    for (const ChannelTypeInfo &type : target::channel_types) {
      builder_.SetInsertPoint(add_block(builder_));
      choice->addCase(builder_.getInt32(index_of(type.type)), builder_.GetInsertBlock());
      arm(type);
      builder_.CreateBr(after);
    }
    builder_.SetInsertPoint(after);
  }

private:
  Value *type_index() const {
    return builder_.CreateSub(builder_.CreateLShr(format_, 16),
                              builder_.getInt32(to_underlying(target::channel_types[0].type)));
  }

  Value *of_order(StringRef name, function_ref<uint32_t(const ChannelOrderInfo &)> property) const {
    // The orders' values differ in their low five bits.
    constexpr uint32_t places = 32;
    return table_element(builder_, name, builder_.CreateAnd(format_, places - 1), [&] {
      std::array<uint32_t, places> values{};
      for (const ChannelOrderInfo &order : target::channel_orders) {
        values[to_underlying(order.order) % places] = property(order);
      }
      return ConstantDataArray::get(builder_.getContext(), values);
    });
  }

  /// For a property that has a byte for each of four positions.
  Value *of_order_at(StringRef name, uint32_t (*property)(const ChannelOrderInfo &, unsigned),
                     Value *position) const {
    Value *bytes = of_order(name, [&](const ChannelOrderInfo &order) {
      uint32_t all = 0;
      for (unsigned each = 0; each < 4; ++each) {
        all |= property(order, each) << 8 * each;
      }
      return all;
    });
    return builder_.CreateAnd(builder_.CreateLShr(bytes, builder_.CreateShl(position, 3)), 0xff);
  }

  IRBuilderBase &builder_;
  Value *format_;
};

Value *channel_address(IRBuilderBase &builder, const ChannelTypeInfo &type, Value *pixel,
                       Value *channel) {
  return type.is_packed() ? pixel
                          : builder.CreateGEP(builder.getIntNTy(8 * type.bytes), pixel, channel);
}

Value *load_any_channel(IRBuilderBase &builder, const ChannelTypeInfo &type, Value *pixel,
                        Value *channel, Value *is_inside, Value *is_encoded_as_srgb) {
  Value *stored = builder.CreateAlignedLoad(
      builder.getIntNTy(8 * type.bytes), channel_address(builder, type, pixel, channel), Align(1));
  Value *word = builder.CreateSelect(is_inside, builder.CreateZExt(stored, builder.getInt32Ty()),
                                     builder.getInt32(0));
  Value *value = decode_channel(builder, type, word, {type, 0});
  for (unsigned other = 1; type.is_packed() && other < type.packed_bits.size(); ++other) {
    value = builder.CreateSelect(builder.CreateICmpEQ(channel, builder.getInt32(other)),
                                 decode_channel(builder, type, word, {type, other}), value);
  }
  if (type.type == target::ChannelType::unorm8) {
    value = builder.CreateSelect(is_encoded_as_srgb, srgb_to_linear(builder, word), value);
  }
  return builder.CreateBitCast(value, builder.getInt32Ty());
}

Value *load_any(IRBuilderBase &builder, Value *bits, Value *pixel, Value *is_inside) {
  const AnyFormat format(builder, bits);
  AllocaInst *colour = add_variable(builder, FixedVectorType::get(builder.getInt32Ty(), 4));
  builder.CreateStore(
      builder.CreateInsertElement(Constant::getNullValue(colour->getAllocatedType()),
                                  format.of_type("cpudev.alphas", opaque_alpha), alpha_component),
      colour);
  build_count(builder, builder.getInt32(4), builder.getInt32(1), [&](Value *component) {
    Value *channel = format.channel_of(component);
    build_if(builder, builder.CreateICmpNE(channel, builder.getInt32(absent_channel)), [&] {
      Value *is_srgb = builder.CreateAnd(
          format.is_srgb(), builder.CreateICmpNE(component, builder.getInt32(alpha_component)));
      format.switch_on_type([&](const ChannelTypeInfo &type) {
        builder.CreateStore(load_any_channel(builder, type, pixel, channel, is_inside, is_srgb),
                            builder.CreateGEP(builder.getInt32Ty(), colour, component));
      });
    });
  });
  return read(builder, colour);
}

void store_any(IRBuilderBase &builder, Value *bits, Value *pixel, Value *colour) {
  const AnyFormat format(builder, bits);
  build_count(builder, format.channel_count(), builder.getInt32(1), [&](Value *channel) {
    Value *component = builder.CreateExtractElement(colour, format.component_of(channel));
    format.switch_on_type([&](const ChannelTypeInfo &type) {
      if (type.is_packed()) {
        store_known(builder, {target::ChannelOrder::rgb, type.type}, pixel, colour);
        return;
      }
      Value *encoded = encode_channel(builder, type, component, 8 * type.bytes);
      builder.CreateAlignedStore(builder.CreateTrunc(encoded, builder.getIntNTy(8 * type.bytes)),
                                 channel_address(builder, type, pixel, channel), Align(1));
    });
  });
}

/// Builds `known` for each of the formats that most programs use, and `other` for the rest.
void switch_on_format(IRBuilderBase &builder, Value *bits,
                      function_ref<void(target::ImageFormat)> known, function_ref<void()> other) {
  using enum target::ChannelOrder;
  using enum target::ChannelType;
  constexpr target::ImageFormat common[] = {
      {r, unorm8}, {rg, unorm8}, {rgba, unorm8}, {r, float32}, {rgba, float32}};
  BasicBlock *after = add_block(builder);
  SwitchInst *choice = builder.CreateSwitch(bits, add_block(builder));
  for (const target::ImageFormat format : common) {
    builder.SetInsertPoint(add_block(builder));
    choice->addCase(builder.getInt32(format.bits()), builder.GetInsertBlock());
    known(format);
    builder.CreateBr(after);
  }
  builder.SetInsertPoint(choice->getDefaultDest());
  other();
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

Value *define_pixel_load(IRBuilderBase &builder, Value *bits, Value *pixel, Value *is_inside) {
  AllocaInst *colour = add_variable(builder, FixedVectorType::get(builder.getInt32Ty(), 4));
  const auto known = [&](target::ImageFormat format) {
    builder.CreateStore(
        as_vector(builder, load_known(builder, format, pixel, is_inside, builder.getInt32Ty())),
        colour);
  };
  switch_on_format(builder, bits, known,
                   [&] { builder.CreateStore(load_any(builder, bits, pixel, is_inside), colour); });
  return read(builder, colour);
}

Value *define_pixel_store(IRBuilderBase &builder, Value *bits, Value *pixel, Value *colour) {
  switch_on_format(
      builder, bits,
      [&](target::ImageFormat format) { store_known(builder, format, pixel, colour); },
      [&] { store_any(builder, bits, pixel, colour); });
  return nullptr;
}

/// Calls the module's function `name`, which `body` builds from its parameters if there is none.
Value *call_shared(IRBuilderBase &builder, StringRef name, Type *result,
                   ArrayRef<Value *> arguments,
                   function_ref<Value *(IRBuilderBase &, Value *, Value *, Value *)> body) {
  Function &caller = *builder.GetInsertBlock()->getParent();
  Function *shared = caller.getParent()->getFunction(name);
  if (!shared) {
    const auto types = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
    shared = create_sibling(caller, FunctionType::get(result, types, false), name);
    IRBuilder<> inner(BasicBlock::Create(builder.getContext(), "", shared));
    inner.CreateRet(body(inner, shared->getArg(0), shared->getArg(1), shared->getArg(2)));
  }
  return builder.CreateCall(shared, arguments);
}

} // namespace

Value *as_vector(IRBuilderBase &builder, const Colour &colour) {
  if (colour.size() == 1) {
    return colour.front();
  }
  Value *vector = PoisonValue::get(FixedVectorType::get(colour.front()->getType(), colour.size()));
  for (const auto &[index, component] : enumerate(colour)) {
    vector = builder.CreateInsertElement(vector, component, index);
  }
  return vector;
}

Value *emit_pixel_bytes(IRBuilderBase &builder, Value *format) {
  if (const std::optional<target::ImageFormat> known = known_format(format)) {
    return builder.getInt32(known->pixel_bytes());
  }
  const AnyFormat any(builder, format);
  Value *bytes = any.of_type("cpudev.channel-bytes", std::mem_fn(&ChannelTypeInfo::bytes));
  Value *is_packed = any.of_type("cpudev.packed-types", std::mem_fn(&ChannelTypeInfo::is_packed));
  return builder.CreateSelect(builder.CreateIsNotNull(is_packed), bytes,
                              builder.CreateMul(bytes, any.channel_count()));
}

Colour load_pixel(IRBuilderBase &builder, Value *format, Value *address, Value *is_inside,
                  Type *component) {
  if (const std::optional<target::ImageFormat> known = known_format(format)) {
    return load_known(builder, *known, address, is_inside, component);
  }
  Value *bits =
      call_shared(builder, "cpudev.load-pixel", FixedVectorType::get(builder.getInt32Ty(), 4),
                  {format, address, is_inside}, define_pixel_load);
  return {builder.CreateBitCast(bits, FixedVectorType::get(component, 4))};
}

void store_pixel(IRBuilderBase &builder, Value *format, Value *address, Value *colour) {
  if (const std::optional<target::ImageFormat> known = known_format(format)) {
    store_known(builder, *known, address, colour);
    return;
  }
  Value *bits = builder.CreateBitCast(colour, FixedVectorType::get(builder.getInt32Ty(), 4));
  call_shared(builder, "cpudev.store-pixel", builder.getVoidTy(), {format, address, bits},
              define_pixel_store);
}

} // namespace cpudev::compiler
