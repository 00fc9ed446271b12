package dev.holdfire.agent.engine.policy;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.model.LostWrite;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.identity.Digest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a lost write forbids for the rest of its turn: "After a lost answer" in docs/frameworks.md.
 */
public final class Halts {
  /**
   * A lost write that forbids a call.
   *
   * @param isRewording whether the call may be the lost one in other words, and so is its attempt
   */
  public record Halt(LostWrite lost, boolean isRewording) {}

  private Halts() {}

  /**
   * The halt for a call, or null. An identical call is never halted, since the ledger decides it.
   *
   * @param identity null if the ledger does not know the call
   * @param losses the unsettled ones that the model knew of when it asked, innermost turn first
   */
  public static @Nullable Halt find(
      Settings.OnDoubt reach, Tool tool, @Nullable CallIdentity identity, List<LostWrite> losses) {
    if (reach == Settings.OnDoubt.CALL || !tool.isDeclaredWrite()) {
      return null;
    }
    Halt found = null;
    for (LostWrite lost : losses) {
      CallIdentity theirs = lost.identity();
      if (identity != null && theirs != null && identity.digest().equals(theirs.digest())) {
        return null;
      }
      boolean isSameTool = lost.attempt().tool().id().equals(tool.id());
      if (found == null && (isSameTool || reach == Settings.OnDoubt.TURN)) {
        // Another key says that it is another call, whatever the words.
        found = new Halt(lost, isSameTool && (identity == null || !identity.hasKey()));
      }
    }
    return found;
  }

  /** What the loop guard counts a halted call as. All rewordings count as the lost call. */
  public static Digest countedAs(Halt halt, Tool tool) {
    CallIdentity lost = halt.lost.identity();
    return halt.isRewording && lost != null
        ? lost.usersOwn()
        : Digest.of(halt.lost.attempt().id(), tool.id());
  }
}
