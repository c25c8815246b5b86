// Clang calls these for the product and the quotient of complex numbers. They keep infinities from
// turning into NaN, as Annex G of the C standard asks.

namespace {

template <class T> struct Complex {
  T real, imaginary;

  bool isInfinite() const { return __builtin_isinf(real) || __builtin_isinf(imaginary); }
  bool isFinite() const { return __builtin_isfinite(real) && __builtin_isfinite(imaginary); }
  bool isLost() const { return __builtin_isnan(real) && __builtin_isnan(imaginary); }

  Complex conjugate() const { return {real, -imaginary}; }
  Complex operator*(T scale) const { return {real * scale, imaginary * scale}; }
  Complex operator*(Complex by) const {
    return {real * by.real - imaginary * by.imaginary, real * by.imaginary + imaginary * by.real};
  }

  /// A finite number that points the same way. A part that is NaN counts as zero.
  Complex direction() const {
    auto part = [this](T value) {
      if (isInfinite() || __builtin_isnan(value))
        return __builtin_elementwise_copysign(T(__builtin_isinf(value) ? 1 : 0), value);
      return value;
    };
    return {part(real), part(imaginary)};
  }
};

template <class T> constexpr T infinity = __builtin_inf();

template <class T> Complex<T> multiply(Complex<T> a, Complex<T> b) {
  Complex<T> product = a * b;
  if (product.isLost() && (a.isInfinite() || b.isInfinite()))
    return a.direction() * b.direction() * infinity<T>;
  return product;
}

/// Divides through by the divisor's larger part, so that no square can overflow.
template <class T> Complex<T> scaledQuotient(Complex<T> a, Complex<T> b) {
  if (__builtin_elementwise_abs(b.real) < __builtin_elementwise_abs(b.imaginary)) {
    a = {a.imaginary, -a.real};
    b = {b.imaginary, -b.real};
  }
  T ratio = b.imaginary / b.real, divisor = b.real + b.imaginary * ratio;
  return {(a.real + a.imaginary * ratio) / divisor, (a.imaginary - a.real * ratio) / divisor};
}

template <class T> Complex<T> divide(Complex<T> a, Complex<T> b) {
  Complex<T> quotient = scaledQuotient(a, b);
  if (!quotient.isLost())
    return quotient;
  if (b.real == 0 && b.imaginary == 0)
    return a * __builtin_elementwise_copysign(infinity<T>, b.real);
  if (a.isInfinite() && b.isFinite())
    return a.direction() * b.conjugate() * infinity<T>;
  if (a.isFinite() && b.isInfinite())
    return a * b.direction().conjugate() * T(0);
  return quotient;
}

} // namespace

#define HELPER(name, T, operation)                                                                 \
  _Complex T name(T a, T b, T c, T d) {                                                            \
    auto [real, imaginary] = operation(Complex<T>{a, b}, Complex<T>{c, d});                        \
    return __builtin_complex(real, imaginary);                                                     \
  }

extern "C" {
HELPER(__mulsc3, float, multiply)
HELPER(__muldc3, double, multiply)
HELPER(__divsc3, float, divide)
HELPER(__divdc3, double, divide)
}
