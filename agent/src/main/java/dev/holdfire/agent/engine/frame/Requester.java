package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.log.Log;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a served request, and what they named it. The application authenticates its caller only
 * after the request has begun, so the name is settled by the first write.
 */
public final class Requester {
  private final List<String> targetAndKey;
  private final @Nullable String keyFault;

  private Supplier<Headers> server;
  private volatile @Nullable Headers headers;
  private Supplier<@Nullable String> serversPrincipal;
  private volatile Caller outsideScope = Caller.NOBODY;
  private volatile @Nullable Named named;

  /**
   * What a request says of its sender.
   *
   * @param credentials the headers that may say who is calling
   */
  public record Headers(@Nullable String invocationId, List<String> credentials) {}

  private record Named(Digest name, long credentials) {}

  /**
   * For one run.
   *
   * @param keyFault a sentence that says what is wrong with the key
   * @param server is asked at most once, and only if the request makes a call or hands work over
   * @param serversPrincipal whom the server itself has authenticated
   */
  public Requester(
      List<String> targetAndKey,
      @Nullable String keyFault,
      Supplier<Headers> server,
      Supplier<@Nullable String> serversPrincipal) {
    this.targetAndKey = targetAndKey;
    this.keyFault = keyFault;
    this.server = server;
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
    return headers().invocationId;
  }

  /** Copies the headers, for work that goes on elsewhere and may outlive the server's objects. */
  public void readHeaders() {
    headers();
  }

  /** The fingerprint of whoever may see the results of this request, if no user is signed in. */
  public long credentials(Caller writer) {
    return named(writer).credentials;
  }

  /** Stops asking the server, which may use its objects for somebody else's request from now on. */
  public synchronized void detach() {
    // Work that has left unnoticed shares its results with nobody.
    server = () -> new Headers(null, List.of(UUID.randomUUID().toString()));
    Supplier<@Nullable String> asked = serversPrincipal;
    serversPrincipal = () -> null;
    try {
      String principal = named == null ? asked.get() : null;
      serversPrincipal = () -> principal;
    } catch (RuntimeException fault) {
      Log.fault("The user of a served request could not be read", fault);
    }
  }

  /** The application opens a scope, which hides the signed-in user from the writes inside it. */
  public void scopeOpens() {
    Caller outside = named == null ? Frame.callerOf(Frames.captureForCall()) : Caller.NOBODY;
    if (outside.readingFrom(ScopeFrom.PRINCIPAL) != null) {
      outsideScope = outside;
    }
  }

  /** A write begins for this caller. Only the first one counts. */
  public void settleName(Caller writer) {
    named(writer);
  }

  Digest name() {
    return named(Caller.NOBODY).name;
  }

  private Headers headers() {
    Headers known = headers;
    return known != null ? known : readOnce();
  }

  private synchronized Headers readOnce() {
    Headers known = headers != null ? headers : server.get();
    headers = known;
    return known;
  }

  /**
   * Credentials are no part of the name, since a retry may come with a renewed token. Such a repeat
   * meets the earlier write, and is only denied its result.
   */
  private Named named(Caller writer) {
    Named known = named;
    if (known != null) {
      return known;
    }
    // A user may be loaded on demand, so that is asked for without the lock.
    String signedIn = writer.nameFrom(ScopeFrom.PRINCIPAL);
    return nameOnce(signedIn != null ? signedIn : outsideScope.nameFrom(ScopeFrom.PRINCIPAL));
  }

  private synchronized Named nameOnce(@Nullable String signedIn) {
    Named known = named;
    if (known == null) {
      String principal = signedIn != null ? signedIn : serversPrincipal.get();
      Digest owner = Digest.of(principal, principal == null ? headers().credentials : List.of());
      known = new Named(Digest.of(principal, targetAndKey), Origin.ofCredentials(owner));
      named = known;
    }
    return known;
  }
}
