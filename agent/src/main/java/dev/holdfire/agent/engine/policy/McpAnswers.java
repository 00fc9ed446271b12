package dev.holdfire.agent.engine.policy;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which answers of an MCP server say that its tool changed nothing, as in docs/mcp.md. */
public final class McpAnswers {
  private static final Set<Integer> TURNED_AWAY =
      Set.of(-32601, -32602, -32042, -32020, -32021, -32022);

  /** The field that holds the JSON-RPC error, in each of the SDK's APIs. */
  private static final Map<String, String> ERROR_FIELDS =
      Map.of(
          "io.modelcontextprotocol.spec.McpError", "jsonRpcError",
          "io.modelcontextprotocol.modern.McpException", "error");

  /** A search that reads this many characters takes a few tenths of a second. */
  private static final int MAX_READS = 20_000_000;

  private McpAnswers() {}

  public static boolean turnsAway(int code, String message) {
    return TURNED_AWAY.contains(code) && !Refusals.areQuotedIn(message);
  }

  /** Whether it is, or wraps, one of the SDK's exceptions with such a code. */
  public static boolean turnsAway(Throwable error) {
    return Errors.chain(error).stream()
        .anyMatch(
            link ->
                codeOf(link) instanceof Integer code
                    && turnsAway(code, Objects.toString(link.getMessage(), "")));
  }

  /** Whether the user's pattern is found in the text of an error result. */
  public static boolean meansNotApplied(Pattern pattern, String text) {
    return !Refusals.areQuotedIn(text) && Boolean.TRUE.equals(search(pattern, text));
  }

  /**
   * What a read tool's result says of a write. A text that matches both patterns says nothing, and
   * an error never shows that the write is there.
   */
  public static Outcome ofProbe(
      @Nullable Pattern found, @Nullable Pattern missing, String text, boolean isError) {
    Boolean isFound = found == null ? Boolean.FALSE : search(found, text);
    Boolean isMissing = missing == null ? Boolean.FALSE : search(missing, text);
    if (isFound == null || isMissing == null || isFound.equals(isMissing)) {
      return Outcome.UNKNOWN;
    }
    return isMissing ? Outcome.NOT_APPLIED : isError ? Outcome.UNKNOWN : Outcome.APPLIED;
  }

  /**
   * Null if the search was given up. The log leaves out the pattern, which may quote an argument.
   */
  private static @Nullable Boolean search(Pattern pattern, String text) {
    try {
      return pattern.matcher(new MeteredText(text)).find();
    } catch (TooManyReads | StackOverflowError tooCostly) {
      Log.warnOnce(
          "A not-applied-when or probe pattern was too costly on a result's text, so that call stays in doubt."
              + " Begin it with ^, and avoid repeated groups.");
      return null;
    }
  }

  private static @Nullable Object codeOf(Throwable error) {
    for (var type : ERROR_FIELDS.entrySet()) {
      if (Classes.descendsFrom(error.getClass(), type.getKey()::equals)) {
        Object answer = Classes.readField(error, type.getValue());
        return answer == null ? null : Classes.readField(answer, "code");
      }
    }
    return null;
  }

  private static final class TooManyReads extends RuntimeException {}

  /** Ends a search that backtracks without end, which a matcher has no limit of its own for. */
  private static final class MeteredText implements CharSequence {
    private final String text;
    private int reads;

    MeteredText(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++reads > MAX_READS) {
        throw new TooManyReads();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
