package dev.holdfire.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The figures that the comparisons print, as Markdown. */
final class Table {
  private Table() {}

  @SuppressWarnings("AnnotateFormatMethod")
  static void row(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  static <T> double median(List<T> samples, ToDoubleFunction<T> figure) {
    return samples.stream().mapToDouble(figure).sorted().toArray()[samples.size() / 2];
  }
}
