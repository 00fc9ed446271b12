package dev.holdfire.it.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.it.harness.ForkedTest;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.security.authentication.ReactiveAuthenticationManager;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebHandler;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class WebFluxIT extends BootCases {
  @Override
  int start() {
    return run(
        WebApplicationType.REACTIVE,
        "reactor.netty",
        "NettyReactiveWebServerFactory",
        Application.class);
  }

  @Override
  List<String> routes() {
    return List.of("/plain", "/future", "/mono");
  }

  @Override
  @Tag("slow")
  @ForkedTest(settings = "scope-from=header:X-Tenant")
  void aHeaderNamesTheTenant() {
    super.aHeaderNamesTheTenant();
  }

  @ForkedTest
  void withoutBootARefusalIsAProblemToo() {
    WebHandler desk =
        exchange ->
            DataBufferUtils.join(exchange.getRequest().getBody())
                .map(body -> Desk.handle(body.toString(UTF_8)))
                .then();
    var adapter = new ReactorHttpHandlerAdapter(WebHttpHandlerBuilder.webHandler(desk).build());
    DisposableServer server = HttpServer.create().host(LOOPBACK).handle(adapter).bindNow();
    try {
      assertProblem(refusalAt(server.port(), "/"), 409, "in_doubt");
    } finally {
      server.disposeNow();
    }
  }

  @EnableWebFluxSecurity
  @EnableAutoConfiguration
  @Configuration(proxyBeanMethods = false)
  @Import(Tickets.class)
  static class Application {
    @Bean
    ReactiveAuthenticationManager users() {
      return claim -> Mono.just(anyPassword(claim));
    }

    @Bean
    SecurityWebFilterChain security(ServerHttpSecurity http) {
      return http.csrf(csrf -> csrf.disable())
          .httpBasic(basic -> {})
          .authorizeExchange(
              paths -> paths.pathMatchers("/secured/**").authenticated().anyExchange().permitAll())
          .build();
    }

    @Bean
    WebFilter catching() {
      return (exchange, chain) -> {
        var response = exchange.getResponse();
        return chain
            .filter(exchange)
            .onErrorResume(
                error -> exchange.getRequest().getPath().value().equals("/caught"),
                error ->
                    response.writeWith(
                        Mono.just(response.bufferFactory().wrap("own filter".getBytes(UTF_8)))));
      };
    }
  }
}
