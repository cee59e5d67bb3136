<?php
// Appended to the LocalSettings.php that the installer writes.

if ( PHP_SAPI === 'cli-server' ) {
	$wgServer = "http://127.0.0.1:{$_SERVER['SERVER_PORT']}";
}
$wgCacheDirectory = __DIR__ . '/cache';
$wgTmpDirectory = __DIR__;
$wgShowExceptionDetails = true;

wfLoadExtensions( [ 'Cite', 'ParserFunctions' ] );
$wgGroupPermissions['*']['noratelimit'] = true;
$wgGroupPermissions['sysop']['deleterevision'] = true;

// Nothing leaves loopback. SpamBlacklist would otherwise fetch Wikimedia's list.
$wgUseInstantCommons = false;
$wgPingback = false;
$wgEnableEmail = false;
$wgBlacklistSettings = [ 'spam' => [ 'files' => [] ], 'email' => [ 'files' => [] ] ];

// Speed. Jobs wait for runJobs.php, so that a read never needs SQLite's write lock.
$wgJobRunRate = 0;
$wgLocalisationCacheConf['store'] = 'array';
$wgPasswordConfig['pbkdf2']['cost'] = '1';

// A test's own settings: evaluated, since the opcode cache would miss a change to a required file.
eval( file_get_contents( __DIR__ . '/extra.txt' ) );
