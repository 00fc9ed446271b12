package dev.holdfire.it.tenant;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.core.userdetails.User;

class PrincipalIT implements AutoCloseable {
  private static final String FROM_PRINCIPAL = "scope-from=principal";

  private final ExecutorService pool = Executors.newSingleThreadExecutor();

  @ForkedTest(settings = FROM_PRINCIPAL)
  void thePrincipalNamesTheTenant() throws Exception {
    new TenantCases(name -> SecurityContextHolder.getContext().setAuthentication(user(name))).all();

    assertThat(Fork.log()).doesNotContain("ERROR");
  }

  @ForkedTest(settings = FROM_PRINCIPAL)
  void aContextThatAWorkerInheritedDoesNotCount() throws Exception {
    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_INHERITABLETHREADLOCAL);
    TenantCases tenants = new TenantCases(PrincipalIT::signIn);
    tenants.equalKeysNeverCross();
    pool.submit(() -> {}).get();

    signIn("globex");

    assertThat(pool.submit(tenants::chargeAgain).get()).isEqualTo("#2");
  }

  @ForkedTest(settings = FROM_PRINCIPAL, bothWays = true)
  void lookingForAPrincipalMakesNoContextThatThreadsWouldShare() throws Exception {
    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_INHERITABLETHREADLOCAL);

    pool.submit(() -> SecurityContextHolder.getContext().setAuthentication(user("acme"))).get();

    assertThat(SecurityContextHolder.getContext().getAuthentication()).isNull();
  }

  @ForkedTest(settings = FROM_PRINCIPAL)
  void aContextThatLoadsOnAnotherThreadCounts() {
    TenantCases tenants = new TenantCases(PrincipalIT::signIn);
    tenants.equalKeysNeverCross();

    SecurityContextHolder.setDeferredContext(
        () ->
            CompletableFuture.supplyAsync(() -> new SecurityContextImpl(user("globex")), pool)
                .join());

    assertThat(tenants.chargeAgain()).isEqualTo("#2");
  }

  @ForkedTest(settings = FROM_PRINCIPAL)
  void anAnonymousUserIsNoPrincipal() {
    TenantCases tenants = new TenantCases(PrincipalIT::signIn);
    tenants.equalKeysNeverCross();

    SecurityContextHolder.getContext()
        .setAuthentication(
            new AnonymousAuthenticationToken(
                "key", "acme", AuthorityUtils.createAuthorityList("ROLE_ANONYMOUS")));

    assertThat(tenants.chargeAgain()).isEqualTo("#3");
  }

  private static void signIn(String name) {
    SecurityContextHolder.setContext(new SecurityContextImpl(user(name)));
  }

  private static Authentication user(String name) {
    return name == null
        ? null
        : UsernamePasswordAuthenticationToken.authenticated(
            new User(name, "", List.of()), null, List.of());
  }

  @Override
  public void close() {
    pool.shutdown();
    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_THREADLOCAL);
  }
}
