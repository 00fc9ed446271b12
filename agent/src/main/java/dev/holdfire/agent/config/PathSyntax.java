package dev.holdfire.agent.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a setting names an argument or a part of one, as in {@code order.lines[0].sku}. */
public final class PathSyntax {
  private static final int MAX_STEPS = 32;
  private static final int MAX_LENGTH = 200;

  /** A name after a dot, or anything in brackets, which is how a name with a dot is written. */
  private static final Pattern STEP =
      Pattern.compile("(?:^|(?!^)\\.)([\\p{L}\\p{M}\\p{N}_$@-]+|\\*)|\\[([^\\[\\]\\p{Cc}]+)]");

  private PathSyntax() {}

  /**
   * The argument's name or index, and then each step into it.
   *
   * @throws IllegalArgumentException with the fix, if the text is no path
   */
  public static List<String> steps(String path) {
    if (path.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("use a path of at most " + MAX_LENGTH + " characters");
    }
    // JSONPath calls the root "$".
    String text = path.startsWith("$.") ? path.substring(2) : path;
    List<String> steps = new ArrayList<>();
    Matcher step = STEP.matcher(text).useAnchoringBounds(false);
    int end = 0;
    while (step.region(end, text.length()).lookingAt()) {
      steps.add(step.group(1) != null ? step.group(1) : step.group(2));
      end = step.end();
    }
    if (steps.isEmpty() || end < text.length() || text.startsWith("*") || text.startsWith("-")) {
      throw new IllegalArgumentException(
          "give a parameter's name, its index from 0, or a path into it such as order.lines[0].sku");
    }
    if (steps.size() > MAX_STEPS) {
      throw new IllegalArgumentException("use a path of at most " + MAX_STEPS + " steps");
    }
    return List.copyOf(steps);
  }
}
