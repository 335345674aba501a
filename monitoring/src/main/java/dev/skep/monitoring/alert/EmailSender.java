package dev.skep.monitoring.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.monitoring.alert.AlertSettings.Security;
import dev.skep.project.Project;
import dev.skep.yaml.Template;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/** Sends plain text by SMTP. */
record EmailSender(Project project, AlertSettings.Smtp smtp, List<Template> to) implements Sender {
  private static final int TLS_PORT = 465;

  @Override
  public void send(Alert alert) throws IOException {
    try {
      MimeMessage message = new MimeMessage(Session.getInstance(properties()));
      message.setFrom(new InternetAddress(project.fill(smtp.from())));
      for (Template recipient : to) {
        message.addRecipients(Message.RecipientType.TO, project.fill(recipient));
      }
      message.setSubject(alert.title(), UTF_8.name());
      message.setSentDate(Date.from(alert.event().time()));
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setText(alert.body(), UTF_8.name());
      if (smtp.user().isPresent()) {
        String password = smtp.password().map(project::fill).orElse("");
        project.secrets().conceal(password);
        Transport.send(message, project.fill(smtp.user().get()), password);
      } else {
        Transport.send(message);
      }
    } catch (MessagingException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private Properties properties() {
    Security security =
        smtp.security()
            .orElse(smtp.port().equals(Optional.of(TLS_PORT)) ? Security.TLS : Security.STARTTLS);
    int usualPort =
        switch (security) {
          case STARTTLS -> 587;
          case TLS -> TLS_PORT;
          case NONE -> 25;
        };
    Properties properties = new Properties();
    properties.setProperty("mail.from", project.fill(smtp.from()));
    properties.setProperty("mail.smtp.host", project.fill(smtp.host()));
    properties.setProperty("mail.smtp.port", smtp.port().orElse(usualPort).toString());
    properties.setProperty("mail.smtp.ssl.enable", Boolean.toString(security == Security.TLS));
    properties.setProperty(
        "mail.smtp.starttls.enable", Boolean.toString(security == Security.STARTTLS));
    properties.setProperty(
        "mail.smtp.starttls.required", Boolean.toString(security == Security.STARTTLS));
    properties.setProperty("mail.smtp.ssl.checkserveridentity", "true");
    for (String timeout : List.of("connectiontimeout", "timeout", "writetimeout")) {
      properties.setProperty("mail.smtp." + timeout, Long.toString(PATIENCE.toMillis()));
    }
    return properties;
  }
}
