//===- ClaimAttributes.cpp - Read, print and verify claims ----------------===//

#include "kernel/Dialect/Kernel/IR/Preconditions.h"

using namespace mlir;
using namespace mlir::kernel;

static bool namesParameter(ClaimKind kind) {
  return kind == ClaimKind::Scalar || kind == ClaimKind::Length;
}

/// For each operand of `kind`, whether it is a test.
static SmallVector<bool, 3> getOperandSorts(ClaimKind kind) {
  if (kind <= ClaimKind::SubgroupSize)
    return {};
  switch (kind) {
  case ClaimKind::Select:
    return {true, false, false};
  case ClaimKind::PowerOfTwo:
    return {false};
  case ClaimKind::And:
  case ClaimKind::Or:
    return {true, true};
  case ClaimKind::Not:
    return {true};
  default:
    return {false, false};
  }
}

static bool isSuitableNumber(ClaimKind kind, int64_t number) {
  switch (kind) {
  case ClaimKind::Constant:
    return true;
  case ClaimKind::Scalar:
    return number >= 0;
  case ClaimKind::Length:
    return number == 0 || number == 1;
  case ClaimKind::WorkgroupCount:
    return number >= 0 && number < 3;
  default:
    return number == 0;
  }
}

LogicalResult ClaimAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                ClaimKind kind, ArrayRef<ClaimAttr> operands,
                                int64_t number, StringAttr parameterName) {
  auto refuse = [&] {
    return emitError() << "'" << stringifyClaimKind(kind) << "' ";
  };
  SmallVector<bool, 3> sorts = getOperandSorts(kind);
  if (operands.size() != sorts.size())
    return refuse() << "takes " << sorts.size() << " operands, not "
                    << operands.size();
  for (auto [index, operand, isTest] : llvm::enumerate(operands, sorts))
    if (!operand || operand.isTest() != isTest)
      return refuse() << "takes " << (isTest ? "a test" : "an integer")
                      << " as operand " << index;
  if (!isSuitableNumber(kind, number))
    return refuse() << "has no axis or position " << number;
  if (namesParameter(kind) != static_cast<bool>(parameterName))
    return refuse() << (parameterName ? "names no" : "must name a")
                    << " parameter";
  return success();
}

LogicalResult
PreconditionAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                         ClaimAttr claim, StringRef /*text*/) {
  if (!claim || !claim.isTest())
    return emitError() << "a precondition is a test, not an integer";
  if (isTooLarge(claim))
    return emitError() << "a precondition has at most " << maxClaimSize
                       << " parts";
  return success();
}

//===----------------------------------------------------------------------===//
// Parsing
//===----------------------------------------------------------------------===//

namespace {
class ClaimParser {
public:
  explicit ClaimParser(AsmParser &parser) : parser(parser) {}
  ParseResult parse(ClaimAttr &claim);

private:
  struct Parts {
    SmallVector<ClaimAttr> operands;
    int64_t number = 0;
    StringAttr parameterName;
  };
  /// What follows the keyword of `kind`.
  ParseResult parseParts(ClaimKind kind, Parts &parts);

  AsmParser &parser;
  unsigned size = 0;
};
} // namespace

ParseResult ClaimParser::parseParts(ClaimKind kind, Parts &parts) {
  if (kind == ClaimKind::SubgroupSize)
    return success();
  if (kind == ClaimKind::WorkgroupCount)
    return failure(parser.parseLParen() || parser.parseInteger(parts.number) ||
                   parser.parseRParen());
  if (!namesParameter(kind))
    return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
      return parse(parts.operands.emplace_back());
    });
  std::string name;
  if (parser.parseLParen() || parser.parseKeywordOrString(&name) ||
      (succeeded(parser.parseOptionalComma()) &&
       parser.parseInteger(parts.number)))
    return failure();
  parts.parameterName = parser.getBuilder().getStringAttr(name);
  return parser.parseRParen();
}

ParseResult ClaimParser::parse(ClaimAttr &claim) {
  SMLoc start = parser.getCurrentLocation();
  if (++size > maxClaimSize)
    return parser.emitError(start, "a claim has at most ")
           << maxClaimSize << " parts";
  StringRef keyword;
  if (failed(parser.parseOptionalKeyword(&keyword))) {
    int64_t value;
    if (parser.parseInteger(value))
      return failure();
    claim = ClaimBuilder(parser.getContext()).getConstant(value);
    return success();
  }
  std::optional<ClaimKind> kind = symbolizeClaimKind(keyword);
  if (!kind || *kind == ClaimKind::Constant)
    return parser.emitError(start, "'") << keyword << "' is no kind of claim";
  Parts parts;
  if (parseParts(*kind, parts))
    return failure();
  claim = parser.getChecked<ClaimAttr>(start, parser.getContext(), *kind,
                                       ArrayRef(parts.operands), parts.number,
                                       parts.parameterName);
  return success(claim != nullptr);
}

Attribute ClaimAttr::parse(AsmParser &parser, Type) {
  ClaimAttr claim;
  if (parser.parseLess() || ClaimParser(parser).parse(claim) ||
      parser.parseGreater())
    return {};
  return claim;
}

Attribute PreconditionAttr::parse(AsmParser &parser, Type) {
  SMLoc start = parser.getCurrentLocation();
  ClaimAttr claim;
  std::string text;
  if (parser.parseLess() || ClaimParser(parser).parse(claim) ||
      (succeeded(parser.parseOptionalComma()) && parser.parseString(&text)) ||
      parser.parseGreater())
    return {};
  return parser.getChecked<PreconditionAttr>(start, parser.getContext(), claim,
                                             StringRef(text));
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

static void printClaim(AsmPrinter &printer, ClaimAttr claim) {
  ClaimKind kind = claim.getKind();
  if (kind == ClaimKind::Constant) {
    printer << claim.getNumber();
    return;
  }
  printer << stringifyClaimKind(kind);
  if (kind == ClaimKind::SubgroupSize)
    return;
  printer << '(';
  if (kind == ClaimKind::WorkgroupCount)
    printer << claim.getNumber();
  if (namesParameter(kind)) {
    printer.printKeywordOrString(claim.getParameterName());
    if (claim.getNumber() != 0)
      printer << ", " << claim.getNumber();
  }
  llvm::interleaveComma(claim.getOperands(), printer,
                        [&](ClaimAttr each) { printClaim(printer, each); });
  printer << ')';
}

void ClaimAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printClaim(printer, *this);
  printer << '>';
}

void PreconditionAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printClaim(printer, getClaim());
  if (!getText().empty()) {
    printer << ", ";
    printer.printString(getText());
  }
  printer << '>';
}
