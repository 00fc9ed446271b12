package dev.holdfire.agent.engine.policy;

import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import org.jspecify.annotations.Nullable;

/** How signed-in users keep their calls apart: the table "Signed-in users" in docs/tenants.md. */
public final class Users {
  private Users() {}

  /** Whether a call is a repeat of the identical one in this entry. A key is shared by all. */
  public static boolean meets(CallIdentity call, Entry entry) {
    return call.hasKey() || call.user() == Origin.NO_USER || owns(call.user(), entry);
  }

  /** Whether the user may see the entry's result, error, arguments and items, or probe for it. */
  public static boolean owns(long user, Entry entry) {
    long maker = entry.origin().user();
    return maker == Origin.NO_USER || maker == user;
  }

  /** Whose entry an attempt makes. One with no user does not take a doubt away from its owner. */
  public static long makerOf(long user, @Nullable Entry earlier) {
    return user == Origin.NO_USER && earlier != null && earlier.outcome().isInDoubt()
        ? earlier.origin().user()
        : user;
  }
}
