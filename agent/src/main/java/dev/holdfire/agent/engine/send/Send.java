package dev.holdfire.agent.engine.send;

import dev.holdfire.agent.engine.evidence.CallSends;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.Addresses;
import dev.holdfire.agent.engine.policy.Resends;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One request that a client creates inside a write, however often it is sent. Its integration tags
 * the client's own request with it, reports how each sending {@link #ended}, and asks {@link
 * #mayResend} where the client would send it again. Any thread may do so.
 *
 * <p>Clients are layered, and only the top one may know that a POST is a read. It runs the layers
 * below between {@link #enterLayers} and {@link #leaveLayers}; their requests are then of its
 * nature, and how they end counts as its own outcome. But a lower layer that knows its request for
 * a write stands on its own.
 */
public final class Send extends Frame implements CallSends.SentWrite {
  private final SendContext context;
  private final String source;
  private volatile @Nullable OutboundIds ids;
  private volatile SendNature nature;
  private volatile @Nullable HttpTarget http;
  private volatile @Nullable SendOutcome outcome;
  private volatile WeakReference<@Nullable Throwable> error = new WeakReference<>(null);

  /** The doubt that earlier sendings have left. */
  private volatile @Nullable SendOutcome carried;

  private volatile boolean mayHaveLanded;
  private volatile boolean surroundsWrite;
  private volatile boolean hasLeftOvers;

  /** The write of its layers that has ended last. */
  private volatile @Nullable Send lastLayer;

  Send(
      SendContext context,
      String source,
      SendNature declared,
      @Nullable HttpTarget http,
      boolean keyless) {
    super(context.frame, callerOf(context.frame), null);
    this.context = context;
    this.source = source;
    this.http = http;
    this.nature = underTop(declared);
    this.ids = http != null && nature != SendNature.HARMLESS ? idsFor(http, keyless) : null;
    announce();
  }

  public String source() {
    return source;
  }

  /** The {@code Idempotency-Key} header to add, if any. It is 64 hexadecimal digits. */
  public @Nullable String derivedKey() {
    OutboundIds own = ids;
    return own == null ? null : own.derivedKey();
  }

  /** The headers to set on a request that has this {@code Idempotency-Key}, or none. */
  public Map<String, String> headers(@Nullable String presentKey) {
    OutboundIds own = ids;
    return own == null ? Map.of() : own.headers(context.unlessReplaced(presentKey));
  }

  /** Whether a second copy of the request would do no harm at the far side. */
  public boolean mayArriveTwice() {
    return Resends.mayArriveTwice(tool(), surroundsWrite ? SendNature.WRITE : nature);
  }

  /**
   * Whether a second sending would be stopped. Check a pooled connection before such a request goes
   * out on it, and do not hedge it. False in observe mode.
   */
  public boolean isGuarded() {
    return !mayArriveTwice() && tool().enforced();
  }

  /** May be called again for the same sending, when more is known. The last word counts. */
  public void ended(SendOutcome how, @Nullable Throwable failure) {
    if (failure != null) {
      error = new WeakReference<>(failure);
    }
    outcome = how;
    if (isHarmless()) {
      steps().readEnded(this, how);
    } else {
      steps().writeEnded(this, how);
    }

    SendOutcome overall = withCarried(how);
    Send top = context.top;
    if (top != null) {
      if (!isHarmless() || top.isHarmless()) {
        top.lastLayer = isHarmless() ? null : this;
        top.ended(overall, failure);
      }
    } else if (isHarmless()) {
      callSends().forget(this);
    } else {
      callSends().ended(this, overall);
    }
  }

  /** What a layer below has said about this error, else what its type says. */
  public SendOutcome outcomeOf(Throwable failure) {
    SendOutcome reported = outcome;
    return reported != null && threwAnyOf(Errors.chain(failure))
        ? reported
        : SendOutcome.ofError(failure);
  }

  /** To a request with a key, a conflict may mean that an earlier sending is being applied. */
  public SendOutcome outcomeOf(int status) {
    return status == 409 && hasKey() ? SendOutcome.UNPROVEN : SendOutcome.ofStatus(status);
  }

  /** Whether the far side can tell it for the repeat of an earlier request. */
  public boolean hasKey() {
    return identityAtFarSide() != null;
  }

  /** The layers below have returned or thrown. What they have reported counts first. */
  public void layersEnded(@Nullable Throwable failure) {
    if (failure != null) {
      ended(outcomeOf(failure), failure);
    } else if (outcome == null) {
      ended(SendOutcome.ANSWERED, null);
    }
  }

  /** The same where the client's errors say nothing, so that the layers' word always counts. */
  public void closeAfterLayers(@Nullable Throwable failure) {
    SendOutcome reported = outcome;
    if (reported != null) {
      ended(reported, failure);
    } else {
      layersEnded(failure);
    }
    close();
  }

  /** {@link #mayResend} after the outcome that the layers have reported. */
  public boolean mayResendThroughLayers() {
    boolean goesOn = mayResend(Objects.requireNonNullElse(outcome, SendOutcome.LOST), null);
    if (goesOn) {
      beginAgain();
    }
    return goesOn;
  }

  /** The far side has answered a batch, and lists these of its items as unprocessed. */
  public void answeredInPart(List<?> items, List<?> unprocessed) {
    context.retries.forEach(history -> history.leftOver(items, unprocessed));
    hasLeftOvers = true;
    if (unprocessed.size() == items.size()) {
      answerMeant(SendOutcome.REJECTED);
      ended(SendOutcome.REJECTED, null);
    }
  }

  /** Corrects the layer below, which saw only the status, as of a 503 that means throttling. */
  public void answerMeant(SendOutcome how) {
    Send below = lastLayer;
    if (below != null) {
      below.outcome = how;
      steps().writeEnded(below, how);
    }
  }

  /**
   * Whether a batch may go out. A retry that has gone on for the sake of unprocessed items may send
   * only those. It reports any stop.
   */
  public boolean mayCarry(List<?> items) {
    if (mayArriveTwice()
        || context.retries.stream().allMatch(history -> history.mayCarry(items))
        || goesOnDespiteStop()) {
      return true;
    }
    mayHaveLanded = true;
    return false;
  }

  /** Ask only when the client would send it again. It reports the outcome too, and any stop. */
  public boolean mayResend(SendOutcome how, @Nullable Throwable failure) {
    ended(how, failure);
    boolean goesOn = Resends.mayResend(tool(), nature, how) || goesOnDespiteStop();
    if (goesOn) {
      carryOver();
    }
    return goesOn;
  }

  /** For a copy that would go out while the first is unanswered, as in hedging. Reports a stop. */
  public boolean mayDuplicate() {
    boolean goesOut = mayArriveTwice() || goesOnDespiteStop();
    if (goesOut) {
      // A refusal of one copy says nothing about the other.
      leftTrace();
    }
    return goesOut;
  }

  /** The layers below run next on this thread. Returns what {@link #leaveLayers} takes. */
  public @Nullable Frame enterLayers() {
    return Frames.resume(this);
  }

  public void leaveLayers(@Nullable Frame displaced) {
    Frames.restore(displaced);
  }

  /** The client is done, so the tasks that it has left behind are no longer its layers. */
  public void close() {
    markClosed();
  }

  @Override
  public @Nullable Object identityAtFarSide() {
    HttpTarget known = http;
    if (known == null || known.token() != null) {
      return known;
    }
    String derivedKey = derivedKey();
    return derivedKey == null ? null : new HttpTarget(known.method(), known.url(), derivedKey);
  }

  @Override
  public @Nullable String destination() {
    HttpTarget known = http;
    if (known != null) {
      return Addresses.masked(known.method(), known.url());
    }
    Send below = lastLayer;
    return below == null ? null : below.destination();
  }

  /** Another request that the same client makes on this one's behalf, on whatever thread. */
  Send sibling(String method, String url, @Nullable String ownKey) {
    return context.request(source, method, url, ownKey, Operation.UNKNOWN);
  }

  /** Notes the request as interceptors have left it. The URL is null if it is as before. */
  void describe(String method, @Nullable String url, @Nullable String ownKey) {
    HttpTarget before = http;
    if (before == null) {
      return;
    }
    HttpTarget now = new HttpTarget(method, url != null ? url : before.url(), ownKey);
    if (!now.equals(before)) {
      boolean wasHarmless = isHarmless();
      http = now;
      nature = underTop(context.natureOf(now));
      if (wasHarmless && !isHarmless()) {
        announce();
      }
    }
  }

  /** Notes that one of its layers makes a write of its own. Returns where that write belongs. */
  SendContext releaseWrite() {
    surroundsWrite = true;
    return context;
  }

  /** Another sending begins, and nothing is known of it yet. */
  void beginAgain() {
    carryOver();
    outcome = null;
    awaitAnswer();
  }

  /** Whether it is a write, in a tool whose behaviour may be changed. */
  boolean isEnforcedWrite() {
    return !isHarmless() && tool().enforced();
  }

  boolean isHarmless() {
    return nature == SendNature.HARMLESS;
  }

  /** Whether a retry that builds the request anew could make a duplicate. */
  boolean forbidsRebuilding() {
    return Resends.forbidsRebuilding(nature, outcomeOfRest(), mayHaveLanded);
  }

  /** The outcome of what a retry would send again, which after a batch is only what is left. */
  @Nullable SendOutcome outcomeOfRest() {
    return hasLeftOvers ? SendOutcome.REJECTED : outcome;
  }

  @Nullable Frame surroundings() {
    return context.frame;
  }

  /** Null while the latest sending is under way. */
  @Nullable SendOutcome outcome() {
    return outcome;
  }

  /** The same with the doubt that earlier sendings have left. */
  @Nullable SendOutcome overallOutcome() {
    SendOutcome last = outcome;
    return last == null ? carried : withCarried(last);
  }

  SendContext context() {
    return context;
  }

  SendNature nature() {
    return nature;
  }

  @Nullable HttpTarget target() {
    return http;
  }

  /** It is the retry of an identical request, so the far side must take the two for one. */
  @SuppressWarnings("ReferenceEquality") // Layers share one object.
  void takeKeysOf(Send first) {
    OutboundIds own = ids;
    Send owner = this;
    for (Send layer = this; layer != null && layer.ids == own; layer = layer.context.top) {
      layer.ids = first.ids;
      owner = layer;
    }
    DerivedKeys.Keys unused = own == null ? null : own.keys();
    if (unused != null) {
      DerivedKeys.giveBack(context.call, unused, owner.context.retries);
    }
  }

  boolean threwAnyOf(List<Throwable> chain) {
    return chain.stream().anyMatch(error::refersTo);
  }

  /** Reports the stop of a second sending. In observe mode that goes out all the same. */
  private boolean goesOnDespiteStop() {
    context.reportStop(source);
    if (tool().enforced()) {
      return false;
    }
    mayHaveLanded = true;
    context.call.observations().stopIgnored();
    context.reportDuplicate(source);
    return true;
  }

  private Tool tool() {
    return context.call.tool();
  }

  /** Notes that an answer which would prove the write harmless does not do so this time. */
  public void leftTrace() {
    if (!isHarmless()) {
      steps().trace();
    }
  }

  private Steps steps() {
    return context.call.observations().steps();
  }

  private CallSends callSends() {
    return context.call.observations().sends();
  }

  private void announce() {
    steps().clientReported(source);
    context.retries.forEach(history -> history.created(this));
    awaitAnswer();
  }

  private void awaitAnswer() {
    if (isHarmless()) {
      steps().readBegan(this);
    } else {
      steps().writeBegan(this);
    }
    if (context.top == null && !isHarmless()) {
      callSends().began(this);
    }
  }

  private void carryOver() {
    SendOutcome last = outcome;
    if (last != null && !last.invitesResend()) {
      mayHaveLanded = true;
      carried = last.isInDoubt() ? worse(carried, last) : carried;
    }
  }

  private SendNature underTop(SendNature declared) {
    Send top = context.top;
    return top == null || declared == SendNature.HARMLESS || top.nature == SendNature.WRITE
        ? declared
        : top.nature;
  }

  /** The layers below share the top one's key, so that its re-sends have the same. */
  private @Nullable OutboundIds idsFor(HttpTarget request, boolean keyless) {
    Send top = context.top;
    if (top != null) {
      HttpTarget above = top.http;
      return above != null && above.method().equals(request.method()) ? top.ids : null;
    }
    return context.derivesKeys()
        ? new OutboundIds(
            context.call.id(),
            keyless ? DerivedKeys.derive(context.call, request, context.retries) : null)
        : null;
  }

  private SendOutcome withCarried(SendOutcome last) {
    return last == SendOutcome.ANSWERED ? last : worse(carried, last);
  }

  private static SendOutcome worse(@Nullable SendOutcome doubt, SendOutcome now) {
    return doubt == null || now == SendOutcome.LOST ? now : doubt;
  }
}
