package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a served request, and what they named it. The application authenticates its caller only
 * after the request has begun, so the name is settled by the first write.
 */
public final class Requester {
  private final List<String> targetAndKey;
  private final @Nullable String keyFault;
  private final @Nullable String invocationId;

  private List<String> credentials;
  private Supplier<@Nullable String> serversPrincipal;
  private @Nullable Named named;

  private record Named(Digest name, long credentials) {}

  /**
   * For one run.
   *
   * @param keyFault a sentence that says what is wrong with the key
   * @param credentials the headers that may say who is calling
   * @param serversPrincipal whom the server itself has authenticated
   */
  public Requester(
      List<String> targetAndKey,
      @Nullable String keyFault,
      @Nullable String invocationId,
      List<String> credentials,
      Supplier<@Nullable String> serversPrincipal) {
    this.targetAndKey = targetAndKey;
    this.keyFault = keyFault;
    this.invocationId = invocationId;
    this.credentials = credentials;
    this.serversPrincipal = serversPrincipal;
  }

  /** The requester of the innermost served request around a frame. */
  public static @Nullable Requester of(Frame frame) {
    List<RequestRun> runs = frame.runs();
    for (int i = 0; i < runs.size(); i++) {
      Requester requester = runs.get(i).requester();
      if (requester != null) {
        return requester;
      }
    }
    return null;
  }

  public @Nullable String keyFault() {
    return keyFault;
  }

  /** The id that the caller gave for its own invocation. It is only ever shown. */
  public @Nullable String invocationId() {
    return invocationId;
  }

  /** The fingerprint of whoever may see the results of this request, if no user is signed in. */
  public long credentials(Caller writer) {
    return named(writer).credentials;
  }

  /** Stops asking the server, which may use its objects for somebody else's request from now on. */
  public synchronized void detach() {
    String principal = named == null ? serversPrincipal.get() : null;
    serversPrincipal = () -> principal;
  }

  /** A write begins for this caller. Only the first one counts. */
  public void settleName(Caller writer) {
    named(writer);
  }

  Digest name() {
    return named(Caller.NOBODY).name;
  }

  /**
   * Credentials are no part of the name, since a retry may come with a renewed token. Such a repeat
   * meets the earlier write, and is only denied its result.
   */
  private synchronized Named named(Caller writer) {
    if (named == null) {
      String signedIn = writer.nameFrom(ScopeFrom.PRINCIPAL);
      String principal = signedIn != null ? signedIn : serversPrincipal.get();
      Digest owner = Digest.of(principal, principal == null ? credentials : List.of());
      named = new Named(Digest.of(principal, targetAndKey), Origin.ofCredentials(owner));
      credentials = List.of();
    }
    return named;
  }
}
