package dev.holdfire.agent.engine.frame;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.log.Log;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a served request, and what they named it. The application authenticates its caller only
 * after the request has begun, so the name is settled by the first write.
 */
public final class Requester {
  private final String method;
  private final String path;
  private final String key;
  private final @Nullable String keyFault;

  private @Nullable Server server;
  private volatile @Nullable Headers headers;
  private @Nullable String lastPrincipal;
  private volatile @Nullable Caller outsideScope;
  private volatile @Nullable Named named;

  /**
   * What a request says of its sender.
   *
   * @param credentials the headers that may say who is calling
   */
  public record Headers(@Nullable String invocationId, List<String> credentials) {}

  /** What the server is asked late, since most requests never need it. */
  public interface Server {
    /** It is asked at most once, and only if the request makes a call or hands work over. */
    Headers headers();

    /** Whom the server itself has authenticated. */
    @Nullable String principal();
  }

  private record Named(Digest name, long credentials) {}

  /**
   * For one run.
   *
   * @param keyFault a sentence that says what is wrong with the key
   */
  public Requester(
      String method, String path, String key, @Nullable String keyFault, Server server) {
    this.method = method;
    this.path = path;
    this.key = key;
    this.keyFault = keyFault;
    this.server = server;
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
    Server asked = server;
    server = null;
    try {
      if (asked != null && named == null) {
        lastPrincipal = asked.principal();
      }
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
    Headers known = headers;
    if (known == null) {
      // Work that has left unnoticed shares its results with nobody.
      known =
          server != null
              ? server.headers()
              : new Headers(null, List.of(UUID.randomUUID().toString()));
      headers = known;
    }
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
    Caller outside = outsideScope;
    return nameOnce(
        signedIn != null || outside == null ? signedIn : outside.nameFrom(ScopeFrom.PRINCIPAL));
  }

  private @Nullable String serversPrincipal() {
    return server != null ? server.principal() : lastPrincipal;
  }

  private synchronized Named nameOnce(@Nullable String signedIn) {
    Named known = named;
    if (known == null) {
      String principal = signedIn != null ? signedIn : serversPrincipal();
      Digest owner = Digest.of(principal, principal == null ? headers().credentials : List.of());
      known =
          new Named(Digest.of(principal, List.of(method, path, key)), Origin.ofCredentials(owner));
      named = known;
    }
    return known;
  }
}
