package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.identity.Prefix;
import dev.holdfire.agent.ledger.Origin;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which call an attempt belongs to.
 *
 * @param digest of the scope, the tool, and the caller's key or else the arguments
 * @param boundArguments the digest of the arguments, if there is a key
 * @param user the signed-in user's fingerprint, or {@link Origin#NO_USER}
 * @param usersOwn the digest for this user alone, under which failures are counted
 */
public record CallIdentity(
    Digest digest, @Nullable Digest boundArguments, long user, Digest usersOwn) {
  private static final char BY_KEY = 'k';
  private static final char BY_ARGUMENTS = 'a';
  private static final int MAX_CACHED_SCOPE = 200;
  private static final Prefix BARE = new Prefix();
  private static final @Nullable Cached[] RECENT = new Cached[512];

  private record Cached(String scope, String tool, char by, Prefix prefix) {}

  public CallIdentity(Digest digest, @Nullable Digest boundArguments, long user) {
    this(digest, boundArguments, user, user == Origin.NO_USER ? digest : Digest.of(digest, user));
  }

  public static CallIdentity of(
      Object scope,
      long user,
      Tool tool,
      @Nullable String key,
      @Nullable Object receiver,
      @Nullable Object[] arguments) {
    @Nullable Object[] counted = tool.counted(arguments, key != null);
    if (key != null) {
      return new CallIdentity(
          prefix(scope, tool, BY_KEY).followedBy(key), BARE.followedBy(counted), user);
    }
    Prefix prefix = prefix(scope, tool, BY_ARGUMENTS);
    return new CallIdentity(
        counted.length == 0 && receiver != null
            ? prefix.followedBy(Digest.identityOf(receiver))
            : prefix.followedBy(counted),
        null,
        user);
  }

  /** A race on the cache only costs a prefix. */
  private static Prefix prefix(Object scope, Tool tool, char by) {
    if (!(scope instanceof String tenant) || tenant.length() > MAX_CACHED_SCOPE) {
      return new Prefix(scope, tool.id(), by);
    }
    int place = (31 * tenant.hashCode() + tool.id().hashCode() + by) & (RECENT.length - 1);
    Cached known = RECENT[place];
    if (known == null
        || known.by != by
        || !known.tool.equals(tool.id())
        || !known.scope.equals(tenant)) {
      // A copy, so that the cache keeps nothing of the application's.
      String copy = String.valueOf(tenant.toCharArray());
      known = new Cached(copy, tool.id(), by, new Prefix(copy, tool.id(), by));
      RECENT[place] = known;
    }
    return known.prefix;
  }

  /** Null and blank are no key. The application's {@code toString} is never called. */
  public static @Nullable String asText(@Nullable Object value) {
    Object key = value;
    if (key instanceof Optional<?> optional) {
      key = optional.orElse(null);
    }
    if (key == null) {
      return null;
    }
    if (key instanceof Enum<?> constant) {
      return constant.name();
    }
    boolean readsAsText =
        key instanceof CharSequence
            || key instanceof Number
            || key instanceof UUID
            || key instanceof Character;
    String text = (readsAsText && Classes.isJdk(key.getClass()) ? key : Digest.of(key)).toString();
    return text.isBlank() ? null : text;
  }

  /** For a method that is called inside another of the same name, and must not meet it. */
  public CallIdentity qualifiedBy(String signature) {
    return new CallIdentity(Digest.of(digest, signature), boundArguments, user);
  }

  public CallIdentity madeBy(long otherUser) {
    return otherUser == user ? this : new CallIdentity(digest, boundArguments, otherUser);
  }

  public boolean hasKey() {
    return boundArguments != null;
  }
}
