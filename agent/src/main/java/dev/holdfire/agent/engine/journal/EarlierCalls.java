package dev.holdfire.agent.engine.journal;

import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.policy.Users;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Ledger;
import dev.holdfire.agent.ledger.Origin;
import java.lang.reflect.Type;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Finds the entry that a call meets.
 *
 * <p>A call's key leaves its user out, so that a call with no user meets anybody's. When another
 * user's entry is there already, the call's own is set aside, under a key that includes the user.
 */
public final class EarlierCalls {
  private final Ledger ledger;
  private final Backlog backlog;
  private final Clock clock;

  /**
   * Where a call's entry belongs, and what is there.
   *
   * @param sharedCall null unless the entry is set aside from that key
   */
  public record Found(Digest key, @Nullable Entry entry, @Nullable Digest sharedCall) {}

  public EarlierCalls(Journal journal, Clock clock) {
    this.ledger = journal.view();
    this.backlog = journal.backlog();
    this.clock = clock;
  }

  /**
   * The entry that the call meets, or the place for a new one.
   *
   * @param isPerUser whether identical calls of different users are different calls
   * @param mayGuess whether reads that would likely find nothing may be skipped. A claim and {@link
   *     #hasRival} must follow, which fail if the guess was wrong
   */
  public Found find(CallIdentity call, boolean isPerUser, boolean mayGuess) {
    Found shared = new Found(call.digest(), look(call.digest(), mayGuess), null);
    boolean meets = shared.entry == null || Users.meets(call, shared.entry);
    if (!isPerUser || (meets && holdsRepeats(shared.entry))) {
      return shared;
    }
    if (call.user() == Origin.NO_USER) {
      Found aside = mayGuess ? null : anyUsers(call);
      return aside != null ? aside : shared;
    }
    Entry own = look(call.usersOwn(), mayGuess);
    return own != null || !meets ? new Found(call.usersOwn(), own, call.digest()) : shared;
  }

  /** What is at the same place now. */
  public Found again(Found before) {
    return new Found(before.key, look(before.key, false), before.sharedCall);
  }

  public @Nullable Entry at(Digest key) {
    return ledger.get(key);
  }

  /**
   * Whether a call that has made its claim must yield to an entry under its other key. Each of two
   * such calls claims before it looks, so at least one of them sees the other.
   */
  public boolean hasRival(CallIdentity call, Found claimed) {
    if (holdsRepeats(claimed.entry)) {
      return false;
    }
    if (claimed.sharedCall != null) {
      Entry shared = ledger.get(claimed.sharedCall);
      return shared != null && Users.meets(call, shared) && holdsRepeats(shared);
    }
    return call.user() == Origin.NO_USER
        ? anyUsers(call) != null
        : holdsRepeats(ledger.get(call.usersOwn()));
  }

  /** Whether the invocation is still running or in doubt under this key. */
  public boolean isUnsettled(UUID invocation, Digest key) {
    return key.equals(ledger.findUnsettled(invocation));
  }

  /** The result of a success, if it can be had as the declared type. */
  public Held.@Nullable Box resultOf(Entry success, Type declared, @Nullable Object receiver) {
    return ledger.restore(Objects.requireNonNull(success.ending()).result(), declared, receiver);
  }

  private @Nullable Found anyUsers(CallIdentity call) {
    Digest key = ledger.findSetAside(call.digest());
    Entry entry = key == null ? null : look(key, false);
    return key != null && holdsRepeats(entry) ? new Found(key, entry, call.digest()) : null;
  }

  private boolean holdsRepeats(@Nullable Entry entry) {
    return entry != null && entry.holdsRepeats(clock.now());
  }

  private @Nullable Entry look(Digest key, boolean mayGuess) {
    backlog.catchUp(key);
    return mayGuess && ledger.isLikelyNew(key) ? null : ledger.get(key);
  }
}
