; Installs for the present user, so it needs no administrator. installer.py supplies the values in capitals.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sporeling"
!define CLASSES "Software\Classes"
!define PROJECT "Sporeling.Project"
!define EDITOR "$INSTDIR\sporeling-editor.exe"
!define PROMPT "$SMPROGRAMS\Sporeling command line.lnk"

Name "Sporeling"
BrandingText "Sporeling ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Sporeling"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!define MUI_ICON "${SCRATCH}\sporeling.ico"
!define MUI_UNICON "${SCRATCH}\sporeling.ico"
!define MUI_FINISHPAGE_RUN "${EDITOR}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Sporeling will be removed. Your projects, kits and templates will stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; A running program cannot be opened for writing, nor replaced.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $1 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $1
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Sporeling is running. Save your work and close it." /SD IDCANCEL IDRETRY`
      Abort "Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro RefreshIcons
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ; Nodes and formats are found by listing folders, so no file of an earlier version may stay.
  ReadRegStr $0 HKCU "${UNINSTALL_KEY}" "InstallLocation"
  ${If} $0 != ""
  ${AndIf} ${FileExists} "$0\uninstall.exe"
    !insertmacro WaitUntilClosed "$0\sporeling-editor.exe"
    !insertmacro WaitUntilClosed "$0\sporeling.exe"
    ExecWait '"$0\uninstall.exe" /S _?=$0'
    Delete "$0\uninstall.exe"
    RMDir $0
  ${EndIf}

  SetOutPath $INSTDIR
  File /r "${PROGRAM}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath $DOCUMENTS  ; where the shortcuts start
  CreateShortcut "$SMPROGRAMS\Sporeling.lnk" "${EDITOR}"
  CreateShortcut "$DESKTOP\Sporeling.lnk" "${EDITOR}"
  CreateShortcut "${PROMPT}" "$SYSDIR\cmd.exe" '/k set "PATH=$INSTDIR;%PATH%"' "$INSTDIR\sporeling.exe"

  WriteRegStr HKCU "${CLASSES}\.plant" "" "${PROJECT}"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}" "" "Sporeling project"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\DefaultIcon" "" '"${EDITOR}",0'
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\shell\open\command" "" '"${EDITOR}" "%1"'
  !insertmacro RefreshIcons

  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "Sporeling"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "${EDITOR}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" $INSTDIR
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "EstimatedSize" ${KB}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed "${EDITOR}"
  !insertmacro WaitUntilClosed "$INSTDIR\sporeling.exe"
  !include "${SCRATCH}\removals.nsh"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR

  Delete "$SMPROGRAMS\Sporeling.lnk"
  Delete "$DESKTOP\Sporeling.lnk"
  Delete "${PROMPT}"

  ReadRegStr $0 HKCU "${CLASSES}\.plant" ""
  ${If} $0 == "${PROJECT}"  ; another program may have taken it since
    DeleteRegValue HKCU "${CLASSES}\.plant" ""
    DeleteRegKey /ifempty HKCU "${CLASSES}\.plant"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${PROJECT}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro RefreshIcons
SectionEnd
