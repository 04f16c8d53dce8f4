select {{ command_settings().get('audit', var('audit', false)) is true }} as is_requested
