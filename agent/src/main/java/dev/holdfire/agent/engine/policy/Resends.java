package dev.holdfire.agent.engine.policy;

import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Tool;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether a client inside a write may send a request again, as docs/clients.md describes. */
public final class Resends {
  private static final Set<String> READING_METHODS = Set.of("GET", "HEAD", "OPTIONS", "TRACE");

  /** What becomes of a request with the method, URL and body of an earlier one in its call. */
  public enum Identical {
    GOES_OUT,
    /** It goes out under the derived key of the earlier one, whose retry it is. */
    TAKES_ITS_KEY,
    IS_STOPPED
  }

  private Resends() {}

  public static boolean isReading(String httpMethod) {
    return READING_METHODS.contains(httpMethod.toUpperCase(Locale.ROOT));
  }

  /** The nature of an HTTP request, of which nothing more is known than HTTP says. */
  public static SendNature natureOf(String method, boolean isReadOnlyUrl, boolean hasToken) {
    if (isReadOnlyUrl || isReading(method)) {
      return SendNature.HARMLESS;
    }
    return hasToken ? SendNature.SELF_DEDUPLICATING : SendNature.WRITE;
  }

  /** Whether the client that made the request may send it again after this outcome. */
  public static boolean mayResend(Tool tool, SendNature nature, SendOutcome outcome) {
    boolean isOnlyCautious = tool.kind() == Tool.Kind.UNCLASSIFIED && outcome != SendOutcome.LOST;
    return outcome.invitesResend() || isOnlyCautious || mayArriveTwice(tool, nature);
  }

  /**
   * What becomes of a request that is identical to an earlier one. The keys are the requests' own
   * {@code Idempotency-Key} headers, and never derived ones.
   */
  public static Identical ofIdentical(
      Tool tool,
      SendNature nature,
      @Nullable String key,
      @Nullable String earlierKey,
      SendOutcome earlier) {
    if (nature == SendNature.HARMLESS
        || earlier == SendOutcome.ANSWERED
        || (key != null && key.equals(earlierKey))) {
      return Identical.GOES_OUT;
    }
    boolean isKeyless = key == null && earlierKey == null;
    if (isKeyless && tool.kind() == Tool.Kind.IDEMPOTENT) {
      return Identical.TAKES_ITS_KEY;
    }
    boolean isSafe =
        !earlier.isInDoubt()
            || (isKeyless && nature != SendNature.WRITE)
            || (tool.kind() == Tool.Kind.UNCLASSIFIED && earlier != SendOutcome.LOST);
    return isSafe ? Identical.GOES_OUT : Identical.IS_STOPPED;
  }

  /** Whether a second copy of the request would do no harm at the far side. */
  public static boolean mayArriveTwice(Tool tool, SendNature nature) {
    return nature != SendNature.WRITE || !tool.isUnsafeToRepeat();
  }

  /**
   * Whether a retry that builds the request anew could make a duplicate.
   *
   * @param last null while it has no outcome
   * @param mayHaveLanded whether an earlier sending of it may have been applied
   */
  public static boolean forbidsRebuilding(
      SendNature nature, @Nullable SendOutcome last, boolean mayHaveLanded) {
    return (nature == SendNature.WRITE || nature == SendNature.RESENDS_DEDUPLICATED)
        && (mayHaveLanded || last == null || !last.invitesResend());
  }
}
