//===- CheckTypes.cpp - Resolve types, and fit values to them -------------===//

#include "Checker.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

TypeRef Checker::resolve(const TypeSyntax &syntax) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (mustGiveUp(syntax.text))
    return types.invalid;
  auto compose = [&](DataType::Kind kind) {
    return types.get(kind,
                     llvm::map_to_vector(syntax.arguments, [&](auto *part) {
                       return resolveData(*part);
                     }));
  };
  switch (syntax.kind) {
  case TypeSyntax::Named:
    return resolveNamed(syntax);
  case TypeSyntax::Array:
    return resolveArray(syntax);
  case TypeSyntax::List:
    return compose(DataType::List);
  case TypeSyntax::Tuple:
    return compose(DataType::Tuple);
  case TypeSyntax::Optional:
    return compose(DataType::Optional);
  case TypeSyntax::Constant:
    break;
  }
  return refuse(syntax.text, "a type is needed here, and '{}' is a value",
                syntax.text)
      ->type;
}

TypeRef Checker::resolveData(const TypeSyntax &syntax) {
  TypeRef type = resolve(syntax);
  if (type->is(DataType::Atomic))
    return refuse(syntax.text,
                  "an atomic is only an element of a buffer or a shared array; "
                  "write 'Array<{}, 1>'",
                  type)
        ->type;
  return type->isData()
             ? type
             : refuse(syntax.text, "no value has the type {}", type)->type;
}

bool Checker::hasArgumentCount(const TypeSyntax &syntax, size_t count) {
  if (syntax.arguments.size() != count)
    refuse(syntax.text, "'{}' takes {} type argument{}, but is given {}",
           syntax.name, count, count == 1 ? "" : "s", syntax.arguments.size());
  return syntax.arguments.size() == count;
}

TypeRef Checker::resolveNamed(const TypeSyntax &syntax) {
  if (TypeRef owner = context.owner)
    for (auto [name, type] :
         llvm::zip(owner->record->typeParameters, owner->arguments))
      if (name == syntax.name)
        return hasArgumentCount(syntax, 0) ? type : types.invalid;
  if (const RecordSyntax *record = records.lookup(syntax.name)) {
    if (!hasArgumentCount(syntax, record->typeParameters.size()))
      return types.invalid;
    return instantiate(*record,
                       llvm::map_to_vector(syntax.arguments, [&](auto *part) {
                         return resolveData(*part);
                       }));
  }
  if (TypeRef type = types.lookUp(syntax.name))
    return hasArgumentCount(syntax, 0) ? type : types.invalid;
  return resolveLibrary(syntax);
}

TypeRef Checker::resolveLibrary(const TypeSyntax &syntax) {
  StringRef name = syntax.name;
  auto compose = [&](DataType::Kind kind, size_t count, int64_t length = 0) {
    if (!hasArgumentCount(syntax, count))
      return types.invalid;
    auto parts = llvm::map_to_vector(
        syntax.arguments, [&](auto *part) { return resolveData(*part); });
    return types.get(kind, parts, length);
  };
  auto restrict = [&](TypeRef type, ArrayRef<StringRef> elements) {
    if (type == types.invalid ||
        llvm::is_contained(elements, type->getElement()->name))
      return type;
    return refuse(syntax.text, "'{}' holds one of {}, and not {}", name,
                  llvm::join(elements, ", "), type->getElement())
        ->type;
  };
  if (name == "Array")
    return hasArgumentCount(syntax, 2) ? resolveArray(syntax) : types.invalid;
  if (name == "List" || name == "Set")
    return compose(name == "List" ? DataType::List : DataType::Set, 1);
  if (name == "Map")
    return compose(DataType::Map, 2);
  if (name == "Atomic")
    return restrict(compose(DataType::Atomic, 1), {"i32", "u32"});
  if (name == "Vec2" || name == "Vec3" || name == "Vec4")
    return restrict(compose(DataType::Vector, 1, name.back() - '0'),
                    {"f32", "i32", "u32", "int", "float"});
  if (name == "Result" || name == "Option" || name == "Future" ||
      name == "Self")
    return refuse(name, "the type '{}' is not supported", name)->type;

  SmallVector<StringRef> known = types.getNames();
  known.append({"Array", "List", "Atomic", "Vec2", "Vec3", "Vec4"});
  for (const RecordSyntax *record : file.records)
    known.push_back(record->name);
  return refuse(name, "unknown type '{}'{}", name, suggest(name, known))->type;
}

TypeRef Checker::resolveArray(const TypeSyntax &syntax) {
  const TypeSyntax &first = *syntax.arguments[0], &size = *syntax.arguments[1];
  TypeRef element =
      first.name == "Atomic" ? resolve(first) : resolveData(first);
  if (!size.value)
    return refuse(size.text, "an array's length must be a constant integer")
        ->type;
  Node *length = checkConstant(*size.value, types.integer, "an array's length");
  if (!length->is(Node::Constant))
    return types.invalid;
  if (length->integer < 0 || length->integer > INT32_MAX)
    return refuse(size.text,
                  "an array's length cannot be negative or above {}, and this "
                  "is {}",
                  INT32_MAX, static_cast<int64_t>(length->integer))
        ->type;
  return types.get(DataType::Array, element,
                   static_cast<int64_t>(length->integer));
}

//===----------------------------------------------------------------------===//
// Structs and classes
//===----------------------------------------------------------------------===//

static bool fitsBudget(TypeRef type, int64_t &budget) {
  if (type->isSequence())
    return fitsBudget(type->getElement(), budget);
  return --budget >= 0 && (!type->is(DataType::Struct) ||
                           llvm::all_of(type->fields, [&](TypeRef field) {
                             return fitsBudget(field, budget);
                           }));
}

TypeRef Checker::instantiate(const RecordSyntax &record,
                             ArrayRef<TypeRef> arguments) {
  constexpr size_t maxRecords = 2000;
  TypeRef type = types.get(record.isClass ? DataType::Class : DataType::Struct,
                           arguments, 0, &record);
  if (knownRecords.size() > maxRecords)
    return refuse(record.name,
                  "more than {} struct and class types are not "
                  "supported",
                  maxRecords)
        ->type;
  if (!knownRecords.insert(type).second)
    return type;

  llvm::SaveAndRestore inRecord(context, {.owner = type});
  type->fields.assign(record.fields.size(), types.invalid);
  openRecords.push_back(type);
  for (auto [index, field] : llvm::enumerate(record.fields)) {
    TypeRef fieldType = resolveData(*field.type), held = fieldType;
    while (held->isSequence())
      held = held->getElement();
    if (!record.isClass && held->is(DataType::Struct) &&
        llvm::is_contained(openRecords, held))
      refuse(field.name, "through '{}', the struct '{}' would contain itself",
             field.name, held);
    else
      type->fields[index] = fieldType;
  }
  openRecords.pop_back();
  if (int64_t budget = maxParts; !fitsBudget(type, budget)) {
    refuse(record.name, "a struct of more than {} parts is not supported",
           maxParts);
    llvm::fill(type->fields, types.invalid);
  }
  for (const FunctionSyntax *method : record.methods)
    getInstance(*method, Side::Host, type);
  return type;
}

void Checker::checkRecord(const RecordSyntax &record) {
  SmallVector<TypeRef> unknown(record.typeParameters.size(), types.invalid);
  TypeRef type = instantiate(record, unknown);

  llvm::StringMap<bool> isTaken;
  auto claim = [&](StringRef name) {
    if (std::exchange(isTaken[name], true))
      refuse(name, "'{}' has two members named '{}'", record.name, name);
  };
  for (const FieldSyntax &field : record.fields)
    claim(field.name);
  for (const FunctionSyntax *method : record.methods)
    claim(method->name);

  for (StringRef trait : record.traits) {
    if (trait != "Accelerable" || records.contains(trait)) {
      refuse(trait,
             "'{}' cannot implement '{}', which is not a trait; the only one "
             "is 'Accelerable'",
             record.name, trait);
      continue;
    }
    for (auto [field, fieldType] : llvm::zip(record.fields, type->fields))
      if (TypeRef part = findUnaccelerable(fieldType))
        refuse(field.name,
               "'{}' implements Accelerable, but its field '{}' holds {}, "
               "which is not accelerable",
               record.name, field.name, part);
  }
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

bool Checker::admitOnDevice(TypeRef type, StringRef where) {
  if (isDeviceValue(type))
    return true;
  TypeRef element = type;
  while (element->is(DataType::Array))
    element = element->getElement();
  if (element->is(DataType::Integer) && element->bits < 32)
    refuse(where, "{} is not supported in device code; use i32 or u32",
           element);
  else
    refuse(where,
           "'{}' is {}, which device code cannot hold; it has only numbers up "
           "to 64 bits, bools, vectors and arrays of those",
           where, type);
  return false;
}

Node *Checker::fit(Node *value, TypeRef type, StringRef what) {
  if (value->isInvalid() || type == types.invalid)
    return makeInvalid();
  if (fits(value->type, type))
    return convert(value, type);
  return refuse(value->text, "{} is {}, and a value of {} does not fit it{}",
                what, type, value->type,
                type->isNumber() && value->type->isNumber()
                    ? phrase("; convert it with 'as {}'", type)
                    : "");
}

Node *Checker::convert(Node *value, TypeRef type) {
  StringRef text = value->text;
  if (value->type == type || value->isInvalid())
    return value;
  if (type->is(DataType::Optional))
    return make(Node::Compose, type, text, {value});
  if (value->is(Node::Zero) && !type->isNumber())
    return make(Node::Zero, type, text);
  if (value->is(Node::Compose)) {
    auto parts = llvm::map_to_vector(value->operands, [&](Node *part) {
      return convert(part, type->getElement());
    });
    return make(Node::Compose, type, text, parts);
  }
  if (!type->is(DataType::Array) ||
      type->getElement() == value->type->getElement())
    return fold(make(Node::Convert, type, text, {value}));

  Nodes statements;
  Node *source = hold(value, statements);
  Variable *copy = makeVariable("", type, Variable::Var);
  statements.push_back(makeLet(copy, make(Node::Zero, type, text), text));
  Node *range = makeRange(makeInteger(types.integer, type->length, text));
  statements.push_back(makeCount("", range, text, [&](auto *, Node *index) {
    auto elementOf = [&](Node *array) {
      return make(Node::Element, array->type->getElement(), text,
                  {array, index});
    };
    return make(Node::Assign, types.none, text,
                {elementOf(makeRead(copy, text)),
                 convert(elementOf(source), type->getElement())});
  }));
  statements.push_back(makeRead(copy, text));
  return make(Node::Block, type, text, statements);
}
