package dev.holdfire.agent.config;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds what somebody meant to write. */
final class Spelling {
  private static final int MAX_COMPARED = 200;

  private Spelling() {}

  static String nearest(String written, Collection<String> known) {
    return known.stream()
        .min(Comparator.comparingInt(candidate -> distance(written, candidate)))
        .orElseThrow();
  }

  /** The number of edits between two names, whatever their case and punctuation. */
  static int distance(String written, String known) {
    String from = loose(written.substring(0, Math.min(written.length(), MAX_COMPARED)));
    String to = loose(known);
    int[] row = new int[to.length() + 1];
    Arrays.setAll(row, j -> j);
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[to.length()];
  }

  /** Some editors save an accent as a character of its own, which no Java name would match. */
  static String composed(String text) {
    return text.chars().allMatch(c -> c < 0x300)
        ? text
        : Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** Letters and digits in lower case: all of a name that an environment variable can keep. */
  static String loose(String name) {
    StringBuilder kept = new StringBuilder();
    name.codePoints().filter(Character::isLetterOrDigit).forEach(kept::appendCodePoint);
    return kept.toString().toLowerCase(Locale.ROOT);
  }
}
