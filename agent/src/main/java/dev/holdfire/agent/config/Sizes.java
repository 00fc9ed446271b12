package dev.holdfire.agent.config;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts of memory, as the JVM, Spring and Kubernetes spell them: 64m, 64MB, 1.5Gi. */
final class Sizes {
  private static final long MIN = 1_000_000;
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,12}(?:\\.\\d{1,3})?) ?(?:([kmg])(i)?)?b?");

  private Sizes() {}

  static long parse(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : 1 + "kmg".indexOf(size.group(2));
      BigDecimal unit = BigDecimal.valueOf(size.group(3) == null ? 1_000 : 1_024).pow(power);
      BigDecimal bytes = new BigDecimal(size.group(1)).multiply(unit);
      if (bytes.compareTo(BigDecimal.valueOf(MIN)) >= 0) {
        return bytes.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
      }
    }
    throw new IllegalArgumentException("use a size of 1MB or more, such as 256MB or 2GB");
  }
}
