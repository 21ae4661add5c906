// Integers and pointers as sums of products, modulo 2^32. No rule of algebra can overflow there.
#ifndef HEDDLE_OPENCL_POLYNOMIAL_H
#define HEDDLE_OPENCL_POLYNOMIAL_H

#include "compiler/opencl/Uniformity.h"

namespace heddle {

/// A product of values that are not taken apart, by their numbers in rising order.
using Monomial = std::vector<unsigned>;
/// No coefficient is 0.
using Polynomial = std::map<Monomial, uint32_t>;

Polynomial operator+(Polynomial A, const Polynomial &B);
Polynomial operator*(const Polynomial &A, const Polynomial &B);
Polynomial constant(uint32_t Value);

/// Takes values apart as far as each product has at most one factor that is not uniform.
class Expander {
  public:
    Expander(const Uniformity &Uniforms, const DataLayout &Layout)
        : Uniforms(Uniforms), Layout(Layout) {}

    Polynomial expand(Value *V, unsigned Depth = 0);
    Value *factor(unsigned Number) const {
        return Factors[Number];
    }
    std::optional<unsigned> varyingFactor(const Monomial &Product) const;
    /// The instructions met so far that compute this.
    ArrayRef<Instruction *> computing(const Polynomial &P) const;

  private:
    std::optional<Polynomial> takeApart(Instruction &I, unsigned Depth);
    std::optional<Polynomial> takeApart(GEPOperator &Element, unsigned Depth);
    bool isSharedResult(const Instruction &I, const Polynomial &P) const;
    bool isManageable(const Polynomial &P) const;

    const Uniformity &Uniforms;
    const DataLayout &Layout;
    std::vector<Value *> Factors;
    DenseMap<Value *, Polynomial> Expanded;
    /// What has its expansion's value only where a promise of disjoint bits holds.
    DenseSet<const Value *> Conditional;
    std::map<Polynomial, SmallVector<Instruction *, 1>> Computing;
};

} // namespace heddle

#endif
