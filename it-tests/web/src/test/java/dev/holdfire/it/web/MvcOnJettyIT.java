package dev.holdfire.it.web;

import org.springframework.boot.WebApplicationType;

class MvcOnJettyIT extends MvcCases {
  @Override
  int start() {
    return run(
        WebApplicationType.SERVLET,
        "jetty",
        "servlet.JettyServletWebServerFactory",
        Application.class);
  }
}
