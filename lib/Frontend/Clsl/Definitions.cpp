//===- Definitions.cpp - Collect and check top-level forms ----------------===//

#include "Definitions.h"

#include "Checker.h"
#include "Reader.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

static constexpr StringRef definers[] = {
    "DEFINE-SHADER", "DEFINE-SHADER-FUNCTION", "DEFINE-SHADER-STRUCT",
    "DEFINE-SHADER-CONSTANT"};

ArrayRef<StringRef> clsl::getDefiners() { return definers; }

bool clsl::isHostForm(const Form &form) {
  static constexpr StringRef passedOver[] = {"DEFPACKAGE", "IN-PACKAGE",
                                             "LOAD-SYSTEM"};
  return !llvm::is_contained(definers, form.getHead()) &&
         !llvm::is_contained(passedOver, form.getHead());
}

bool Definitions::isDefinedTwice(const Form &name, const Form *earlier) {
  if (!earlier)
    return false;
  fail(name, name, " is defined twice. Rename or remove one of them.");
  note(*earlier, "the first definition is here");
  return true;
}

void Definitions::addOperator(StringRef name, Operator meaning) {
  const Builtin *builtin = findBuiltin(name);
  if (builtin && builtin->isSyntax) {
    fail(*meaning.definition, name,
         " is part of clsl's syntax. Choose another name.");
    return;
  }
  auto [entry, isNew] = operators.try_emplace(name, meaning);
  if (isNew)
    return;
  fail(*meaning.definition, name,
       " is defined twice. Rename or remove one of them.");
  note(*entry->second.definition, "the first definition is here");
}

std::string clsl::explainMacro(StringRef name) {
  return phrase(name,
                " is a macro of the host code, and compiling does not run a "
                "file's Lisp. To expand it under SBCL, pass --expand-macros.");
}

void Definitions::collectHostForm(const Form &form) {
  StringRef head = form.getHead();
  if (definingMacros.contains(head))
    warn(form, "the definitions that this makes are passed over: ",
         explainMacro(head));
  else if (std::optional<StringRef> nearest = findNearMiss(head, definers))
    warn(form.items.front(), head,
         " is host code, which is passed over. Did you mean ", *nearest, "?");
  if (!head.starts_with("DEF") || form.items.size() < 2)
    return;
  StringRef name = form.items[1].name;
  hostNames.insert(name);
  if (head != "DEFMACRO")
    return;
  macros.insert(name);
  // The reader keeps nothing of a backquoted form but its text.
  auto isMentioned = [&](StringRef definer) {
    return form.text.contains_insensitive(definer);
  };
  if (isMentioned(definers[0]) ||
      llvm::any_of(definingMacros.keys(), isMentioned))
    definingMacros.insert(name);
}

void Definitions::collectShader(const Form &form) {
  if (form.items.size() < 4 || !form.items[2].isList() ||
      !form.items[3].isListOrNil()) {
    fail(form, "a shader is written (DEFINE-SHADER name (stage "
               "[:WORKGROUP-SIZE (x y z)]) "
               "(parameters) form...).");
    return;
  }
  const Form &name = form.items[1];
  for (Routine &shader : shaders)
    if (StringRef(shader.name->name).equals_insensitive(name.name) &&
        isDefinedTwice(name, shader.name))
      return;
  shaders.push_back({.form = &form,
                     .name = &name,
                     .bodyForms = ArrayRef(form.items).drop_front(4),
                     .stage = Stage::Compute});
}

void Definitions::collectFunction(const Form &form) {
  Routine &function =
      functions.emplace_back(Routine{.form = &form, .name = &form.items[1]});
  addOperator(function.name->name,
              {.definition = function.name, .function = &function});
  if (form.items.size() >= 3 && form.items[2].isListOrNil()) {
    function.bodyForms = ArrayRef(form.items).drop_front(3);
    return;
  }
  fail(form, "a function is written (DEFINE-SHADER-FUNCTION name ((name "
             "type)...) form...).");
  function.progress = Routine::Progress::Done;
  function.hasSoundSignature = false;
}

static ArrayRef<Form> getSlots(const Form &record) {
  return ArrayRef(record.items).drop_front(2).drop_while([](const Form &item) {
    return item.kind == Form::Kind::String;
  });
}

void Definitions::collectRecord(const Form &form) {
  const Form &name = form.items[1];
  Record *&record = records[name.name];
  if (isDefinedTwice(name, record ? record->form : nullptr))
    return;
  record = &recordStorage.emplace_back(Record{.form = &form});
  addOperator("MAKE-" + name.name, {.definition = &name, .record = record});
  for (auto [index, slot] : llvm::enumerate(getSlots(form)))
    if (!slot.getHead().empty())
      addOperator(phrase(name.name, "-", slot.getHead()),
                  {.definition = &slot, .record = record, .slot = index});
}

void Definitions::collectConstant(const Form &form) {
  const Form &name = form.items[1];
  bool isDocumented =
      form.items.size() == 4 && form.items[3].kind == Form::Kind::String;
  if (form.items.size() != 3 && !isDocumented) {
    fail(form, "a constant is written (DEFINE-SHADER-CONSTANT name form).");
    return;
  }
  Constant *earlier = constants.lookup(name.name);
  if (!checkVariableName(name, *this) ||
      isDefinedTwice(name, earlier ? earlier->routine.name : nullptr))
    return;
  constants[name.name] =
      &constantStorage.emplace_back(Constant{{.form = &form,
                                              .name = &name,
                                              .bodyForms = form.items[2],
                                              .isConstant = true}});
}

void Definitions::collect(ArrayRef<Form> forms) {
  for (const Form &form : forms) {
    StringRef head = form.getHead();
    owner.clear();
    if (!llvm::is_contained(definers, head)) {
      collectHostForm(form);
      continue;
    }
    if (form.items.size() < 2 || !form.items[1].isSymbol() ||
        form.items[1].name.empty()) {
      fail(form, head, " needs a name first, as in (", head, " SAMPLE ...).");
      continue;
    }
    owner = form.items[1].name;
    if (head == "DEFINE-SHADER")
      collectShader(form);
    else if (head == "DEFINE-SHADER-FUNCTION")
      collectFunction(form);
    else if (head == "DEFINE-SHADER-STRUCT")
      collectRecord(form);
    else
      collectConstant(form);
  }
}

static void relocate(Form &form, StringRef text) {
  form.text = text;
  for (Form &item : form.items)
    relocate(item, text);
}

Constant *Definitions::findOverridden(StringRef name) const {
  Constant *constant = constants.lookup(name.upper());
  return constant ? constant : constants.lookup("+" + name.upper() + "+");
}

std::optional<std::string> Definitions::override(StringRef name,
                                                 StringRef text) {
  std::string wanted = name.upper();
  Constant *constant = findOverridden(name);
  if (!constant)
    return phrase(
        "-D names no constant of this file: ", wanted, ".",
        suggest(wanted, llvm::to_vector_of<StringRef>(constants.keys())));

  // The new value keeps the type of the old.
  std::string source = text.str();
  std::optional<Folded> old = fold(constant->getValue());
  for (Constant &each : constantStorage)
    each.folding = Routine::Progress::Unchecked;
  if (old && old->kind != Folded::Kind::Open) {
    static constexpr StringRef types[] = {"", ":int", ":uint", ":float",
                                          ":bool"};
    source =
        phrase("(the ", types[llvm::to_underlying(old->kind)], " ", text, ")");
  }
  std::vector<Form> forms;
  if (readForms(source, forms) || forms.size() != 1)
    return phrase("-D ", name, " needs one form as its value, and got '", text,
                  "'.");
  Form &value = overrides.emplace_back(std::move(forms.front()));
  relocate(value, constant->getValue().text);
  constant->routine.bodyForms = value;
  return std::nullopt;
}

StructType Definitions::parseRecord(const Form &form) {
  SmallVector<StringAttr> names;
  SmallVector<Type> types;
  for (const Form &slot : getSlots(form)) {
    Type type;
    if (slot.getHead().empty() || slot.items.size() != 2)
      fail(slot, "a slot is written (name type).");
    else if (type = parseType(slot.items[1], *this); type && !isDataType(type))
      type = fail(slot, "a slot holds a value of a fixed size, and ", type,
                  " is not one.");
    names.push_back(StringAttr::get(context, slot.getHead().lower()));
    types.push_back(type);
  }
  if (types.empty())
    return fail(form, "a struct needs at least one slot, written (name type).");
  // A slot that is named twice was reported as its accessor was defined.
  if (llvm::is_contained(types, Type()) ||
      DenseSet<Attribute>(names.begin(), names.end()).size() != names.size())
    return nullptr;
  ScopedDiagnosticHandler refusal(
      context, [&](Diagnostic &why) { fail(form, why.str(), "."); });
  std::string name = StringRef(form.items[1].name).lower();
  auto type = StructType::getChecked(
      [&] { return emitError(UnknownLoc::get(context)); }, context,
      StringRef(name), ArrayRef(names), ArrayRef(types));
  return type && checkBulk(form, type, *this) ? type : nullptr;
}

StructType Definitions::require(Record &record) {
  if (record.progress != Routine::Progress::Unchecked)
    return record.type;
  llvm::SaveAndRestore naming(owner, record.form->items[1].name);
  record.progress = Routine::Progress::Checking;
  record.type = parseRecord(*record.form);
  record.progress = Routine::Progress::Done;
  return record.type;
}

Expr *Definitions::require(Routine &routine, const Form &use,
                           Problems &problems) {
  if (routine.progress == Routine::Progress::Checking && routine.isConstant)
    return problems.fail(use, *routine.name, " is defined in terms of itself.");
  if (routine.progress == Routine::Progress::Checking)
    return problems.fail(use, *routine.name,
                         " is called while it runs, and shader code "
                         "has no recursion. Write it as a loop.");
  if (routine.progress == Routine::Progress::Unchecked) {
    llvm::SaveAndRestore naming(owner, routine.name->name);
    routine.progress = Routine::Progress::Checking;
    parseSignature(routine);
    checkRoutine(*this, routine);
    routine.progress = Routine::Progress::Done;
  }
  return routine.hasSoundSignature ? routine.body : nullptr;
}

void Definitions::checkAll() {
  for (Record &record : recordStorage)
    require(record);
  for (Constant &constant : constantStorage)
    if (!fold(constant) && constant.getValue().getHead() != "BYTE")
      require(constant.routine, *constant.routine.name, *this);
  for (Routine &routine : llvm::concat<Routine>(functions, shaders))
    require(routine, *routine.name, *this);
}
