package dev.holdfire.agent.engine.policy;

import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import org.jspecify.annotations.Nullable;

/** How signed-in users keep their calls apart: "Users and scopes" in docs/calls.md. */
public final class Users {
  private Users() {}

  /** Whether a call is a repeat of the identical one in this entry. A key is shared by all. */
  public static boolean meets(CallIdentity call, Entry entry) {
    return call.hasKey() || meets(call.user(), entry.origin().user());
  }

  /** The same for a call with no key, by the fingerprints of its user and of the earlier call's. */
  public static boolean meets(long user, long maker) {
    return user == Origin.NO_USER || user == maker || !Origin.isSignedIn(maker);
  }

  /**
   * Whether the asker may see the entry's result, error, arguments and items, or probe for it.
   * Credentials keep these only from a request with other credentials.
   */
  public static boolean maySee(long asker, Entry entry) {
    long maker = entry.origin().user();
    if (maker == Origin.NO_USER || maker == asker) {
      return true;
    }
    return !Origin.isSignedIn(maker) && (asker == Origin.NO_USER || Origin.isSignedIn(asker));
  }

  /** Whose entry an attempt makes. One with no user does not take a doubt away from its owner. */
  public static long makerOf(long asker, @Nullable Entry earlier) {
    if (earlier == null || !earlier.outcome().isInDoubt() || Origin.isSignedIn(asker)) {
      return asker;
    }
    long owner = earlier.origin().user();
    return asker == Origin.NO_USER || Origin.isSignedIn(owner) ? owner : asker;
  }
}
