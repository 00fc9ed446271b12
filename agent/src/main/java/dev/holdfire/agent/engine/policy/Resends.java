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
