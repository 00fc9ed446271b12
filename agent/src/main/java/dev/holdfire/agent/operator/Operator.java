package dev.holdfire.agent.operator;

import dev.holdfire.Outcome;
import dev.holdfire.agent.ledger.Records;
import dev.holdfire.agent.ledger.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can ask of any ledger. Each method throws {@link LedgerException} if it fails.
 */
public interface Operator {
  /** As {@link Records#list}. Returns how many expired doubts the filter's states leave out. */
  long list(Records.Filter filter, Consumer<Records.Call> each);

  Dossier show(UUID id);

  /** Makes a change to each call and to the writes that were nested in it, and reports on each. */
  void change(Order order, Consumer<Result> each);

  /**
   * All that the ledger knows of an invocation.
   *
   * @param call null if at most its verdicts are left
   */
  record Dossier(Records.@Nullable Call call, List<Records.Resolution> resolutions) {}

  /**
   * One change to some calls.
   *
   * @param isTrial whether to find only what would stand in the way
   */
  record Order(Change change, List<UUID> ids, boolean isTrial) {}

  /** Either a ruling, or else the time to add to a hold. */
  record Change(@Nullable Ruling ruling, Duration extension) {
    public static Change by(Ruling ruling) {
      return new Change(ruling, Duration.ZERO);
    }
  }

  /**
   * An operator's verdict.
   *
   * @param amends whether it corrects an earlier verdict
   */
  record Ruling(Outcome outcome, Verdict verdict, boolean amends) {}

  /**
   * What became of one call.
   *
   * @param obstacle why it was left as it was, as a sentence; null if it was changed
   * @param isNested whether it was not named itself, but ran inside a call that was
   * @param heldUntil until when an identical call is refused; null if it is not, or for ever
   */
  record Result(
      UUID id, @Nullable String obstacle, boolean isNested, @Nullable Instant heldUntil) {}
}
