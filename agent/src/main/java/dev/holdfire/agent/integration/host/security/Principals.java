package dev.holdfire.agent.integration.host.security;

import dev.holdfire.agent.config.ScopeFrom;
import dev.holdfire.agent.integration.Installed;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;

/** What the blocking and the reactive context have in common. */
final class Principals {
  private Principals() {}

  /** Null for an anonymous user. */
  static @Nullable String nameIn(@Nullable SecurityContext context) {
    Authentication user = context == null ? null : context.getAuthentication();
    return user == null || user instanceof AnonymousAuthenticationToken ? null : user.getName();
  }

  /**
   * Whether a user is loaded before any tool asks. That is so only if it makes a scope, since a
   * call that missed its user would then share the default scope with other tenants.
   */
  static boolean loadAhead() {
    return Installed.engine().settings().scopeSources().contains(ScopeFrom.PRINCIPAL);
  }
}
